// The files of a rotation, and what a server shows meanwhile.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { authorityIdOf, mapRotation } from '@flotilla/base';
import { manualEnvironment } from '@flotilla/base/testing';
import { createLogger } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { MemoryStore } from '@flotilla/store';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { Authorities } from './authorities.ts';
import { readAuthorities, renewAuthority } from './authority-files.ts';
import { createAuthority, createSuccessor, issueServerCertificate } from './certificates.ts';
import { loadEncryptionKeys, saveEncryptionKeys } from './key-file.ts';
import { ServerTls } from './server-tls.ts';

const old = await createAuthority();
const fresh = await createSuccessor(old);
const idsIn = (rotation) => mapRotation(rotation, ({ cert }) => authorityIdOf(cert));

let directory;
beforeEach(async () => {
  directory = await mkdtemp(join(tmpdir(), 'flotilla-rotation-'));
  return () => rm(directory, { recursive: true });
});

async function save(certs, keys) {
  await writeFile(join(directory, 'ca.crt'), certs.map(({ cert }) => cert).join(''));
  await writeFile(join(directory, 'ca.key'), keys.map(({ key }) => key).join(''));
}

test.each([
  ['start', [old], [old, fresh], { current: old, previous: [] }],
  ['switch', [fresh, old], [old, fresh], { current: fresh, previous: [old] }],
  ['finish', [fresh], [fresh, old], { current: fresh, previous: [] }],
])('a %s that is cut off between its two files leaves a whole state', async (_, certs, keys, expected) => {
  await save(certs, keys);
  expect(idsIn(await readAuthorities(directory))).toEqual(idsIn(expected));
});

test('a renewal during a rotation keeps its phase, and leaves the files alone', async () => {
  await save([fresh, old], [fresh, old]);
  const renewed = await renewAuthority(directory, Date.now() + 6 * 365 * 86_400_000);
  expect(renewed.current.cert).not.toBe(fresh.cert);
  expect(idsIn(renewed)).toEqual(idsIn({ current: fresh, previous: [old] }));
  expect(await readFile(join(directory, 'ca.crt'), 'utf8')).toBe(fresh.cert + old.cert);
});

test("files that do not match are refused, and so is a rotation of an operator's own authority", async () => {
  await save([old], [fresh]);
  await expect(readAuthorities(directory)).rejects.toThrow('are not a certificate and its key');
  const foreign = await issueServerCertificate(old);
  expect(() => createSuccessor(foreign)).toThrow('only an authority that Flotilla has made');
});

test('from the start of a rotation to its finish, a server passes strict verification by either authority', async () => {
  const environment = manualEnvironment();
  environment.clock.advance(Date.now() - environment.clock.now());
  const runtime = new Runtime(new MemoryStore(environment.clock), environment, createLogger('silent'));
  onTestFinished(() => runtime.stop());
  const authorities = Authorities.of(old);
  const tls = await ServerTls.start(runtime, { authorities, names: [] });
  async function verdictsAfter(rotation) {
    await new Promise((resolve) => (tls.onChange(resolve), authorities.replace(rotation)));
    await writeFile(join(directory, 'chain'), tls.context.cert);
    const verdicts = [];
    for (const trusted of [[old], [fresh], [old, fresh]]) {
      await save(trusted, []);
      const args = 'verify -x509_strict -CAfile ca.crt -untrusted chain chain'.split(' ');
      verdicts.push(spawnSync('openssl', args, { cwd: directory }).status === 0);
    }
    return verdicts;
  }
  expect(await verdictsAfter({ current: old, next: fresh, previous: [] })).toEqual([true, true, true]);
  expect(await verdictsAfter({ current: fresh, previous: [old] })).toEqual([true, true, true]);
  expect(await verdictsAfter({ current: fresh, previous: [] })).toEqual([false, true, true]);
});

test('a key file keeps each key in its role', async () => {
  const [path, [current, next, previous, key]] = [join(directory, 'keys'), [1, 2, 3, 4].map(() => randomBytes(32))];
  const file = { current, next, previous: [previous], retired: [{ key, time: '2026-01-01T00:00:00Z' }] };
  await loadEncryptionKeys(path, { make: true });
  await saveEncryptionKeys(path, file);
  expect(await loadEncryptionKeys(path, { make: false })).toEqual(file);
});

test.each(['', 'KEY next', 'KEY\nKEY next\nKEY next', 'KEY\nKEY retired', 'KEY old', 'KEY0'])(
  'the key file %j is refused',
  async (text) => {
    await writeFile(join(directory, 'keys'), text.replaceAll('KEY', 'ab'.repeat(32)));
    await expect(loadEncryptionKeys(join(directory, 'keys'), { make: false })).rejects.toThrow('must hold keys');
  },
);
