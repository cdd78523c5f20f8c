import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';

function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const found = process.env.PATH.split(delimiter)
    .flatMap((directory) => names.map((name) => join(directory, name)))
    .find(existsSync);
  if (!process.env.CHROMIUM && !found) throw new Error('put chromium on the PATH, or set CHROMIUM to a browser');
  return process.env.CHROMIUM ?? found;
}

/** The benchmark is bundled, and Playwright cannot be, since it reads its own files. */
const require = createRequire(import.meta.url);

export const launchChromium = () =>
  require('playwright-core').chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-background-networking', '--disable-component-update', '--disable-sync'],
  });
