// A release's authority has no key identifier. It gets one, and stays the authority that kubeconfigs trust.
import { execFileSync, spawnSync } from 'node:child_process';
import { createPublicKey } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { agentAuthority, Authorities, createAuthority, issueServerCertificate, renewAuthority } from '@flotilla/auth';
import { beforeEach, expect, test, vi } from 'vitest';
import { temporaryDirectory } from '../support/flotilla.ts';
import { fixtureOf } from './fixtures.ts';

vi.mock('node:fs/promises', { spy: true });

/** The recorded authority is of 2016, and is not yet due for renewal then. */
const THEN = Date.parse('2017-01-01T00:00:00Z');

let directory, credentials, old;
beforeEach(() => {
  directory = temporaryDirectory();
  credentials = join(directory.path, 'credentials');
  cpSync(fixtureOf('e42bc09').path('data-dir/credentials'), credentials, { recursive: true });
  old = readFileSync(join(credentials, 'ca.crt'), 'utf8');
  return directory.remove;
});

const renewed = async () => (await renewAuthority(credentials, THEN)).current;

function verify(cert, ca, now, ...flags) {
  writeFileSync(join(directory.path, 'trusted.crt'), ca);
  const args = ['verify', '-attime', String(Math.floor(now / 1000)), '-CAfile', 'trusted.crt', ...flags];
  const { stdout, stderr } = spawnSync('openssl', args, { cwd: directory.path, input: cert, encoding: 'utf8' });
  return (stdout + stderr).trim();
}

async function issuedBy(authority, now) {
  const server = await issueServerCertificate(authority, [], now);
  const publicKey = createPublicKey(server.key).export({ type: 'spki', format: 'pem' });
  const identity = { cluster: 'a', uid: 'b', enrollment: 'c', expiresAt: now + 86_400_000 };
  return [server.cert, await agentAuthority(Authorities.of(authority)).issue(identity, publicKey, now)];
}

test("a new authority's certificates pass strict verification", async () => {
  const [now, authority] = [Date.now(), await createAuthority()];
  for (const cert of await issuedBy(authority, now)) {
    expect(verify(cert, authority.cert, now, '-x509_strict')).toBe('stdin: OK');
  }
});

test('it is mended once, and the old certificate verifies what it then signs, though not strictly', async () => {
  const mended = await renewed();
  expect(readFileSync(join(credentials, 'ca.crt'), 'utf8')).toBe(mended.cert);
  expect(await renewed()).toEqual(mended);
  for (const cert of await issuedBy(mended, THEN)) {
    expect([verify(cert, mended.cert, THEN, '-x509_strict'), verify(cert, old, THEN)]).toEqual([
      'stdin: OK',
      'stdin: OK',
    ]);
    expect(verify(cert, old, THEN, '-x509_strict')).toContain('Missing Subject Key Identifier');
  }
});

test('a client certificate that names the old one by its serial number is still taken', async () => {
  const openssl = (line, input) => execFileSync('openssl', line.split(' '), { cwd: credentials, input, stdio: 'pipe' });
  writeFileSync(join(credentials, 'extensions'), 'authorityKeyIdentifier=issuer:always\n');
  const request = openssl('req -new -key ca.key -subj /CN=ann');
  const cert = openssl('x509 -req -CA ca.crt -CAkey ca.key -set_serial 7 -extfile extensions', request);
  const mended = await renewed();
  writeFileSync(join(directory.path, 'trusted.crt'), mended.cert);
  expect(String(openssl('verify -no_check_time -CAfile ../trusted.crt', cert))).toBe('stdin: OK\n');
});

test("a directory that is read-only, as the chart's is, is mended in memory", async () => {
  vi.mocked(writeFile).mockRejectedValueOnce(Object.assign(new Error('read-only'), { code: 'EROFS' }));
  const mended = await renewed();
  expect(readFileSync(join(credentials, 'ca.crt'), 'utf8')).toBe(old);
  const [cert] = await issuedBy(mended, THEN);
  expect(verify(cert, mended.cert, THEN, '-x509_strict')).toBe('stdin: OK');
});
