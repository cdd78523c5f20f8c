import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const found = process.env.PATH.split(delimiter)
    .flatMap((directory) => names.map((name) => join(directory, name)))
    .find(existsSync);
  if (!process.env.CHROMIUM && !found) throw new Error('put chromium on the PATH, or set CHROMIUM to a browser');
  return process.env.CHROMIUM ?? found;
}

export const launchChromium = () =>
  chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-background-networking', '--disable-component-update', '--disable-sync'],
  });
