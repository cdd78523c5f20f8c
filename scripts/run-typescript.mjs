// node scripts/run-typescript.mjs FILE [ARGUMENTS]: Node 20 cannot run TypeScript by itself.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundle } from './bundle.mjs';
import { root } from './run.mjs';

/**
 * The tests find the command and the protos from where they are themselves.
 * @type {import('esbuild').Plugin}
 */
const keepLocations = {
  name: 'keep-locations',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      if (!path.startsWith(join(root, 'test'))) return undefined;
      const contents = readFileSync(path, 'utf8').replaceAll('import.meta.url', JSON.stringify(pathToFileURL(path)));
      return { contents, loader: 'ts' };
    });
  },
};

const directory = mkdtempSync(join(tmpdir(), 'flotilla-script-'));
process.on('exit', () => rmSync(directory, { recursive: true }));
// The script sees its own arguments, and can fork itself.
const [file = ''] = process.argv.splice(1, 2, join(directory, 'main.mjs')).slice(1);
await bundle({ main: resolve(file) }, directory, [keepLocations]);
await import(join(directory, 'main.mjs'));
