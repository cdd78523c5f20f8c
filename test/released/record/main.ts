// npm run record-release -- NAME CHECKOUT: makes fixtures/NAME from a built checkout of a release.
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BUF, fixtureOf } from '../fixtures.ts';
import { commandIn, INTERFACES } from '../interfaces/index.ts';
import { recordStoredData } from './stored-data.ts';

const [name = '', directory = ''] = process.argv.slice(2);
const checkout = resolve(process.env.INIT_CWD ?? '', directory);
if (!/^\w[\w.-]*$/.test(name) || !directory || !existsSync(commandIn(checkout))) {
  console.error('Usage: npm run record-release -- NAME CHECKOUT, after `npm run build` in CHECKOUT');
  process.exit(2);
}

const fixture = fixtureOf(name);
rmSync(fixture.path(), { recursive: true, force: true });
await recordStoredData(fixture, commandIn(checkout));
for (const [list, describe] of Object.entries(INTERFACES)) {
  fixture.writeLines(`interfaces/${list}.txt`, [...new Set(await describe(checkout))].sort());
}
execFileSync(BUF, ['build', join(checkout, 'proto'), '--exclude-source-info', '-o', fixture.path('protos.binpb')]);
console.log(`Recorded ${fixture.path()}`);
