// Records a data directory, a backup, and what the control plane and its members served at that moment.
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { atRest, FAST_PROBES } from '../../support/at-rest.ts';
import { everythingIn } from '../../support/discovery.ts';
import { flotilla, temporaryDirectory, up } from '../../support/flotilla.ts';
import { clockBehindBy } from '../../support/preloads.ts';
import { startMembers } from '../members.ts';
import { populate } from './populate.ts';

const YEAR_MS = 365 * 24 * 3_600_000;
/** Redis 7.0's. Every later Redis and Valkey reads it, but they do not all read each other's. */
const PORTABLE_RDB = 'REDIS0010';
const APPEND_ONLY = 'redis/appendonlydir';

async function lastingCredentials() {
  const { private: key, cert } = await generate([{ name: 'commonName', value: 'Test members' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(Date.now() - 10 * YEAR_MS),
    notAfterDate: new Date(Date.now() + 100 * YEAR_MS),
    extensions: [
      { name: 'basicConstraints', cA: true, critical: true },
      { name: 'keyUsage', keyCertSign: true, critical: true },
    ],
  });
  const newToken = () => randomBytes(32).toString('hex');
  return { authority: { key, cert }, tokens: { admin: newToken(), service: newToken() } };
}

function filesToKeep(dataDir) {
  const filesIn = (directory) => readdirSync(join(dataDir, directory)).map((name) => `${directory}/${name}`);
  for (const file of filesIn(APPEND_ONLY).filter((one) => one.endsWith('.rdb'))) {
    if (!readFileSync(join(dataDir, file), 'latin1').startsWith(PORTABLE_RDB)) {
      throw new Error('Put redis-server 7.0 on the PATH: other machines may not read the files of this one.');
    }
  }
  return [...filesIn('credentials'), ...filesIn(APPEND_ONLY)];
}

async function succeed(process) {
  if ((await process.exit) !== 0) throw new Error(process.output());
}

async function recordIn(dataDir, fixture, command) {
  // The authority is recorded as already expired, so that the tests take the same path now as in ten years.
  await succeed(flotilla(['init', '--data-dir', dataDir], {}, clockBehindBy(11 * YEAR_MS), command));
  const authority = join(dataDir, 'credentials/ca.crt');
  const expired = readFileSync(authority);

  const credentials = await lastingCredentials();
  const { members, nodeFlags, stop } = await startMembers(credentials);
  let running;
  try {
    running = await up(dataDir, FAST_PROBES, {}, nodeFlags, command);
    const tokens = await populate(running, members);
    await atRest(running.control);
    fixture.writeJson('access.json', { tokens, members: credentials });
    for (const [name, api] of Object.entries({ 'control-plane': running.control, ...members })) {
      // Events expire in an hour.
      const objects = (await everythingIn(api)).filter(({ kind }) => kind !== 'Event');
      fixture.writeObjects(`objects/${name}.jsonl`, objects);
    }
    await succeed(flotilla(['backup', fixture.path('fleet.backup'), '--data-dir', dataDir], {}, [], command));
  } finally {
    await running?.stop();
    await stop();
  }
  writeFileSync(authority, expired);
  fixture.packDataDir(dataDir, filesToKeep(dataDir));
}

export function recordStoredData(fixture, command) {
  const directory = temporaryDirectory();
  return recordIn(directory.path, fixture, command).finally(directory.remove);
}
