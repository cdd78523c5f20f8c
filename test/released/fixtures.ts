// The files of a release's folder. fixtures/README.md describes them.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, brotliDecompressSync } from 'node:zlib';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BUF = join(ROOT, 'node_modules/.bin/buf');
const FIXTURES = join(ROOT, 'test/released/fixtures');

export function fixtureOf(release) {
  const path = (...names) => join(FIXTURES, release, ...names);
  const lines = (name) => readFileSync(path(name), 'utf8').trimEnd().split('\n');
  function write(name, contents) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), contents);
  }
  const writeLines = (name, all) => write(name, `${all.join('\n')}\n`);
  return {
    release,
    path,
    lines,
    writeLines,
    json: (name) => JSON.parse(readFileSync(path(name), 'utf8')),
    writeJson: (name, value) => writeLines(name, [JSON.stringify(value, null, 2)]),
    objects: (name) => lines(name).map((line) => JSON.parse(line)),
    writeObjects: (name, objects) =>
      writeLines(
        name,
        objects.map((object) => JSON.stringify(object)),
      ),

    /** Redis's command log repeats each object many times, so it is kept compressed. */
    packDataDir(dataDir, files) {
      for (const file of files) {
        const bytes = readFileSync(join(dataDir, file));
        if (file.endsWith('.aof')) write(`data-dir/${file}.br`, brotliCompressSync(bytes));
        else write(`data-dir/${file}`, bytes);
      }
    },
    unpackDataDir(dataDir) {
      cpSync(path('data-dir'), dataDir, { recursive: true });
      for (const file of readdirSync(dataDir, { recursive: true }).filter((one) => one.endsWith('.br'))) {
        const packed = join(dataDir, file);
        writeFileSync(packed.replace(/\.br$/, ''), brotliDecompressSync(readFileSync(packed)));
        rmSync(packed);
      }
    },
  };
}

export const allFixtures = () =>
  readdirSync(FIXTURES, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => fixtureOf(name));
