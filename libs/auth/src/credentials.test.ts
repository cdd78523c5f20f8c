import { X509Certificate } from 'node:crypto';
import { mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { manualEnvironment } from '@flotilla/base/testing';
import { createLogger } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { MemoryStore } from '@flotilla/store';
import { expect, onTestFinished, test } from 'vitest';
import { Authorities } from './authorities.ts';
import { renewAuthority } from './authority-files.ts';
import { createAuthority, issueServerCertificate } from './certificates.ts';
import { loadCredentials } from './credentials.ts';
import { loadEncryptionKeys } from './key-file.ts';
import { ServerTls } from './server-tls.ts';

async function temporaryHome() {
  const home = await mkdtemp(join(tmpdir(), 'flotilla-credentials-'));
  onTestFinished(() => rm(home, { recursive: true }));
  return home;
}

test('services that start together get the same private credentials', async () => {
  const home = await temporaryHome();
  const directory = join(home, 'credentials');
  const [first, ...others] = await Promise.all([1, 2, 3].map(() => loadCredentials(directory)));
  expect(others).toEqual([first, first]);
  expect(await readdir(home)).toEqual(['credentials']);
  expect((await stat(join(directory, 'ca.key'))).mode & 0o777).toBe(0o600);
});

test("the authority's certificate is renewed at half its life, and what it signed is still trusted", async () => {
  const directory = join(await temporaryHome(), 'credentials');
  const { authority } = await loadCredentials(directory);
  const server = new X509Certificate((await issueServerCertificate(authority)).cert);
  const renewedAt = async (years) => {
    await renewAuthority(directory, Date.now() + years * 365 * 86_400_000);
    return new X509Certificate((await loadCredentials(directory)).authority.cert);
  };
  expect((await renewedAt(4)).toString()).toBe(new X509Certificate(authority.cert).toString());
  const renewed = await renewedAt(6);
  expect(new Date(renewed.validTo).getFullYear()).toBeGreaterThan(new Date().getFullYear() + 14);
  expect([server.checkIssued(renewed), server.verify(renewed.publicKey)]).toEqual([true, true]);
});

test("a server's certificate is renewed while it runs", async () => {
  const environment = manualEnvironment();
  const runtime = new Runtime(new MemoryStore(environment.clock), environment, createLogger('silent'));
  onTestFinished(() => runtime.stop());
  const tls = await ServerTls.start(runtime, { authorities: Authorities.of(await createAuthority()), names: [] });
  const daysLeft = [];
  tls.onChange(({ cert }) =>
    daysLeft.push((Date.parse(new X509Certificate(cert).validTo) - environment.clock.now()) / 86_400_000),
  );
  const first = new X509Certificate(tls.context.cert);
  await expect.poll(() => (environment.clock.advance(86_400_000), daysLeft)).toHaveLength(1);
  expect(daysLeft[0]).toBeGreaterThan(60);
  expect(environment.clock.now()).toBeLessThan(Date.parse(first.validTo));
});

test('services that start together get the same encryption key', async () => {
  const path = join(await temporaryHome(), 'keys');
  const [first, ...others] = await Promise.all([1, 2, 3].map(() => loadEncryptionKeys(path, { make: true })));
  expect([first.current.length, ...others]).toEqual([32, first, first]);
});
