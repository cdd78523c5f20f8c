// ServiceAccount tokens, by TokenRequest and by Secret.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { accountTokens, createAuthority } from '@flotilla/auth';
import { decodeJwt } from 'jose';
import { beforeEach, expect, test } from 'vitest';
import { apiAt, pathTo } from '../support/api.ts';
import { useDemo } from '../support/demo-fixture.ts';
import { grpcClient } from '../support/grpc.ts';
import { boundTo, serviceAccount, tokenSecret } from '../support/identity.ts';
import * as make from '../support/objects.ts';

const demo = useDemo();

let control, ns, robot, subject;
beforeEach(async () => {
  ({ control, ns } = demo);
  robot = await control.create(serviceAccount(ns, 'robot'));
  subject = { kind: 'ServiceAccount', namespace: ns, name: 'robot' };
  await control.create({ ...make.roleBinding(ns, 'view', 'robot'), subjects: [subject] });
});

const request = async (spec, api = control) =>
  (await api.call('POST', `${pathTo(robot)}/token`, { spec })).status.token;
const review = async (token, audiences) =>
  (await control.call('POST', '/apis/authentication.k8s.io/v1/tokenreviews', { spec: { token, audiences } })).status;
const use = (token) =>
  apiAt({ ...control, token })
    .list(make.configMap(ns))
    .then(
      () => 'done',
      ({ message }) => message,
    );

async function filled(secret) {
  await demo.read(secret, ({ data }) => data?.token).toBeDefined();
  return Object.fromEntries(Object.entries((await control.get(secret)).data).map(([key, text]) => [key, atob(text)]));
}

test("a requested token is its account's, on REST and gRPC, and ends with the account, also under a watch", async () => {
  const token = await request({});
  const { iat, exp } = decodeJwt(token);
  expect([exp - iat, await use(token)]).toEqual([3600, 'done']);
  expect((await review(token)).user).toEqual({
    username: `system:serviceaccount:${ns}:robot`,
    uid: robot.metadata.uid,
    groups: ['system:serviceaccounts', `system:serviceaccounts:${ns}`, 'system:authenticated'],
  });
  const stream = grpcClient('Binding', demo.grpcPort, { ...control, token }).open('Watch', { namespace: ns });
  await expect.poll(() => stream.received).toHaveLength(1);

  await control.remove(robot);
  await control.create(serviceAccount(ns, 'robot'), make.configMap(ns, 'a'), make.policy('a', make.configMap(ns), {}));
  expect(await use(token)).toBe("the token's ServiceAccount has been deleted");
  expect(await stream.ended).toMatch(/^UNAUTHENTICATED/);
});

test('audiences, expiry, the bound Secret and the signature hold', async () => {
  const forVault = await request({ audiences: ['vault'] });
  expect(await use(forVault)).toBe('the token is for another audience');
  expect(await review(forVault, ['other', 'vault'])).toMatchObject({ authenticated: true, audiences: ['vault'] });
  for (const [token, audiences] of [[forVault], [await request({}), ['vault']], [control.token, ['vault']]]) {
    expect(await review(token, audiences)).toEqual({
      authenticated: false,
      error: expect.stringContaining('audience'),
    });
  }

  const secret = await control.create({ apiVersion: 'v1', kind: 'Secret', metadata: { namespace: ns, name: 'tie' } });
  const bound = await request({ boundObjectRef: { kind: 'Secret', name: 'tie' } });
  const own = accountTokens({ key: readFileSync(join(demo.dataDir, 'credentials/ca.key'), 'utf8') });
  const claims = own.read(bound);
  expect(await use(own.sign({ ...claims, life: { from: 0, until: 600 } }))).toContain('expired at 1970');
  expect(await use(accountTokens(await createAuthority()).sign(claims))).toContain('a valid bearer token');
  expect(await use(bound)).toBe('done');
  await control.remove(secret);
  expect(await use(bound)).toBe("the token's Secret has been deleted");

  await expect(request({ expirationSeconds: 599 })).rejects.toThrow('spec.expirationSeconds');
  await expect(request({ audiences: 'vault' })).rejects.toThrow('spec.audiences');
  await expect(request({ boundObjectRef: { kind: 'Pod', name: 'a' } })).rejects.toThrow('must name a Secret');
  await expect(request({ boundObjectRef: { kind: 'Secret', name: 'tie' } })).rejects.toThrow('secrets "tie" not found');
});

test('a Secret is filled with a lasting token, which ends with the Secret or the account', async () => {
  const secret = tokenSecret(ns, 'robot');
  await control.create(secret);
  const first = await filled(secret);
  expect(first).toEqual({ token: expect.any(String), namespace: ns, 'ca.crt': control.ca });
  expect([decodeJwt(first.token).exp, await use(first.token)]).toEqual([undefined, 'done']);

  await control.remove(secret);
  await control.create(secret);
  const second = await filled(secret);
  expect([await use(first.token), await use(second.token)]).toEqual(["the token's Secret has been deleted", 'done']);
  await control.remove(robot);
  expect(await use(second.token)).toContain('has been deleted');
  await demo.read(secret, ({ data }) => data).toBeUndefined();
});

test("another issuer's token stays in its Secret", async () => {
  const theirs = make.withMetadata(
    { ...tokenSecret(ns, 'robot'), stringData: { token: 'theirs' } },
    { name: 'theirs' },
  );
  await control.create(theirs, tokenSecret(ns, 'robot'));
  await filled(tokenSecret(ns, 'robot'));
  expect(await filled(theirs)).toEqual({ token: 'theirs' });
});

test('no token reaches a member, whatever is done to its Secret', async () => {
  const secret = tokenSecret(ns, 'robot');
  await control.create(secret);
  const { token } = await filled(secret);
  const exported = JSON.stringify(await control.get(secret));
  await control.patch(secret, {
    metadata: { annotations: { 'kubectl.kubernetes.io/last-applied-configuration': exported } },
  });
  await expect(control.patch(secret, { type: 'Opaque' })).rejects.toThrow('immutable');
  await control.create(
    make.override('opaque', secret, make.replacing('/type', 'Opaque', { clusterNames: ['member2'] })),
    make.policy('secret', secret, make.on('member1', 'member2')),
    make.policy('account', robot, make.on('member1')),
  );
  await demo.placed(secret, ({ type }) => type).toEqual({ member1: secret.type, member2: 'Opaque' });
  await demo.placed(robot).toEqual({ member1: true });
  const sent = JSON.stringify(await control.list(make.works));
  expect([sent.includes('robot-token'), sent.includes(btoa(token)), sent.includes(token)]).toEqual([
    true,
    false,
    false,
  ]);
});

test("rights in a namespace give its accounts' tokens, unless those reach beyond it", async () => {
  const [, token] = await demo.run('token', 'create', ns);
  const ann = apiAt({ ...control, token });
  await expect(request({}, ann)).rejects.toThrow('cannot create resource "serviceaccounts/token"');
  await control.create(make.roleBinding(ns, 'edit', ns));
  expect(await use(await request({}, ann))).toBe('done');

  await control.create(boundTo('view', subject));
  await expect(request({}, ann)).rejects.toThrow('not currently held');
  await expect(ann.create(tokenSecret(ns, 'robot'))).rejects.toThrow('not currently held');
});

test('discovery lists the subresource, with its one verb', async () => {
  const { resources } = await control.call('GET', '/api/v1');
  expect(resources.filter(({ name }) => name.endsWith('/token'))).toMatchObject([
    { name: 'serviceaccounts/token', group: 'authentication.k8s.io', kind: 'TokenRequest', verbs: ['create'] },
  ]);
});
