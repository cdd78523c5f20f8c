// Certificates, OpenID Connect and encryption, each with a control plane that was started for it.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { createAuthority, issueServerCertificate } from '@flotilla/auth';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { generate } from 'selfsigned';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { apiAt, copiesOn } from '../support/api.ts';
import { intermediateAuthority } from '../support/authorities.ts';
import { flotilla, temporaryDirectory, up } from '../support/flotilla.ts';
import { grpcClient } from '../support/grpc.ts';
import { simulatedMember } from '../support/members.ts';
import * as make from '../support/objects.ts';

let directory;
beforeEach(() => (directory = temporaryDirectory()).remove);

function saved(name, text) {
  writeFileSync(join(directory.path, name), text);
  return join(directory.path, name);
}

const kubeconfigOf = ({ server, ca, clientCertificate: { cert, key } }) =>
  JSON.stringify({
    'current-context': 'ann',
    contexts: [{ name: 'ann', context: { cluster: 'flotilla', user: 'ann' } }],
    clusters: [{ name: 'flotilla', cluster: { server, 'certificate-authority': saved('ca.crt', ca) } }],
    users: [
      { name: 'ann', user: { 'client-certificate': saved('ann.crt', cert), 'client-key': saved('ann.key', key) } },
    ],
  });

async function start(...args) {
  const running = await up(directory.path, args);
  onTestFinished(() => running.stop());
  return running;
}

const whoami = (endpoint) =>
  apiAt(endpoint)
    .call('POST', '/apis/authentication.k8s.io/v1/selfsubjectreviews', {})
    .then(
      ({ status }) => status.userInfo,
      ({ message }) => message,
    );

test('a client certificate names a user and groups, on REST and gRPC, if a known authority signed it', async () => {
  async function authorityNamed(value) {
    const extensions = [{ name: 'basicConstraints', cA: true }];
    const { cert, private: key } = await generate([{ name: 'commonName', value }], {
      keyType: 'ec',
      algorithm: 'sha256',
      extensions,
    });
    return { cert, key };
  }
  const [known, stranger] = [await authorityNamed('Known'), await authorityNamed('Stranger')];
  const { control, grpcPort, run } = await start('--client-ca', saved('clients.crt', known.cert));
  async function signedBy(ca) {
    const subject = [
      { name: 'commonName', value: 'ann' },
      { name: 'organizationName', value: 'system:masters' },
    ];
    const extensions = [{ name: 'extKeyUsage', clientAuth: true }];
    const { cert, private: key } = await generate(subject, { keyType: 'ec', algorithm: 'sha256', ca, extensions });
    return { server: control.server, ca: control.ca, clientCertificate: { cert, key } };
  }
  const list = (endpoint) => grpcClient('Binding', grpcPort, endpoint).call('List', {});

  expect(await whoami(await signedBy(known))).toEqual({
    username: 'ann',
    groups: ['system:masters', 'system:authenticated'],
  });
  expect(await list(await signedBy(known))).toMatchObject({ bindings: [] });
  expect(await whoami(await signedBy(stranger))).toMatch(/valid bearer token or client certificate|socket|closed/);
  await expect(list(await signedBy(stranger))).rejects.toThrow(/UNAUTHENTICATED|UNAVAILABLE/);
  const ofAServer = { ...(await signedBy(known)), clientCertificate: await issueServerCertificate(known) };
  expect(await whoami(ofAServer)).toContain('valid bearer token or client certificate');

  // A link cannot hold a certificate, so it gets a token of the same user. That token gets no further one.
  const [, link] = await run('console', '--kubeconfig', saved('ann', kubeconfigOf(await signedBy(known))));
  const linked = { ...control, token: link.split('#token=')[1] };
  expect(await whoami(linked)).toEqual(await whoami(await signedBy(known)));
  expect(await apiAt(linked).call('POST', '/admin/v1/console-link', {})).not.toHaveProperty('token');
});

test("the operator's certificate is served, and replaced without a restart, while the services keep their own", async () => {
  const authorities = [await createAuthority(), await createAuthority()];
  async function install(authority) {
    const { cert, key } = await issueServerCertificate(authority);
    return ['--tls-cert', saved('tls.crt', cert), '--tls-key', saved('tls.key', key)];
  }
  const { control, grpcPort, run } = await start('--demo', ...(await install(authorities[0])));
  const trusting = ({ cert }) => ({ ...control, ca: cert });
  expect(await whoami(trusting(authorities[0]))).toMatchObject({ username: 'admin' });
  expect((await run('token', 'list'))[0]).toBe(0);

  await install(authorities[1]);
  await expect.poll(() => whoami(trusting(authorities[1])), { interval: 200 }).toMatchObject({ username: 'admin' });
  const rendered = await grpcClient('Binding', grpcPort, trusting(authorities[1])).call('Render', {
    namespace: 'default',
    name: 'web-deployment',
  });
  expect(rendered.manifests).toHaveLength(2);
});

test.each([
  ['a root', createAuthority],
  ['an intermediate', intermediateAuthority],
])('the ID tokens of an issuer under %s authority are taken, and no others', async (_, newAuthority) => {
  const [authority, keys, otherKeys] = [
    await newAuthority(),
    await generateKeyPair('RS256'),
    await generateKeyPair('RS256'),
  ];
  const jwks = { keys: [await exportJWK(keys.publicKey)] };
  const provider = createServer(await issueServerCertificate(authority), ({ url }, reply) =>
    reply.end(JSON.stringify(url === '/keys' ? jwks : { issuer, jwks_uri: `${issuer}/keys` })),
  );
  await once(provider.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void provider.close().closeAllConnections());
  const issuer = `https://127.0.0.1:${provider.address().port}`;
  const { control } = await start(
    ...[
      '--oidc-issuer-url',
      issuer,
      '--oidc-client-id',
      'flotilla',
      '--oidc-ca-file',
      saved('issuer.crt', authority.cert),
    ],
    ...['--oidc-username-claim', 'email', '--oidc-groups-claim', 'groups'],
  );
  async function holderOf(claims, key = keys.privateKey) {
    const usual = {
      iss: issuer,
      aud: 'flotilla',
      exp: Date.now() / 1000 + 600,
      email: 'ann@example.com',
      groups: ['ops', 'system:masters'],
    };
    return whoami({
      ...control,
      token: await new SignJWT({ ...usual, ...claims }).setProtectedHeader({ alg: 'RS256' }).sign(key),
    });
  }

  expect(await holderOf({})).toEqual({ username: 'ann@example.com', groups: ['ops', 'system:authenticated'] });
  expect(await holderOf({}, otherKeys.privateKey)).toContain('signature verification failed');
  expect(await holderOf({ aud: 'another' })).toContain('"aud"');
  expect(await holderOf({ exp: 1 })).toContain('"exp"');
  expect(await holderOf({ email_verified: false })).toContain('not verified');
  expect(await holderOf({ iss: 'https://elsewhere.invalid' })).toContain('a valid bearer token');
});

test('no Secret is in the clear in Redis, a wrong key is told at once, and a key can be replaced', async () => {
  const member = await simulatedMember();
  onTestFinished(() => member.stop());
  const [password, oldKey, newKey] = [16, 32, 32].map((bytes) => randomBytes(bytes).toString('hex'));
  const withKeys = (...keys) => ['--encryption-key-file', saved('keys', keys.join('\n'))];
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { namespace: 'default', name: 'db' },
    stringData: { password },
  };
  const map = make.configMap('default', 'plain', { key: 'in-the-clear' });

  const first = await start(...withKeys(oldKey));
  await first.control.create(...make.joining('member', member), map, secret, make.policy('db', secret, {}));
  await expect
    .poll(() => copiesOn({ member }, secret, ({ data }) => atob(data.password)))
    .toEqual({ member: password });
  await first.stop();
  const files = readdirSync(join(directory.path, 'redis'), { recursive: true }).filter((name) => name.endsWith('.aof'));
  const everWritten = files.map((name) => readFileSync(join(directory.path, 'redis', name), 'latin1')).join();
  expect(
    ['in-the-clear', password, btoa(password), btoa(member.token)].map((text) => everWritten.includes(text)),
  ).toEqual([true, false, false, false]);

  const locked = flotilla(['up', '--data-dir', directory.path, ...withKeys(newKey)]);
  expect([await locked.exit, locked.output()]).toEqual([
    1,
    expect.stringContaining('encrypted with a key that is not in'),
  ]);
  await (await start(...withKeys(newKey, oldKey))).stop();
  const { control } = await start(...withKeys(newKey));
  expect(atob((await control.get(secret)).data.password)).toBe(password);
  expect(await control.list(make.works)).toHaveLength(1);
});
