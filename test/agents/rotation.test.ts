// Both rotations at once, on one Redis. `near` and an executor share the operator's directory, as under `up` and Compose.
// `far` has a copy, which changes later, as a pod's Secret does. `near` also takes backups, whose lease has no key.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { authorityIdOf, certificatesIn } from '@flotilla/base';
import { expect, onTestFinished, test } from 'vitest';
import { redisWith, scratchDirectory, started } from '../redis/rig.ts';
import { agentArguments, joinForPull } from '../support/agents.ts';
import { apiAt, apisIn } from '../support/api.ts';
import { flotilla } from '../support/flotilla.ts';
import { grpcClient } from '../support/grpc.ts';
import * as make from '../support/objects.ts';
import { copyOn, everywhere, newMember } from './rig.ts';

const SUBJECTS = ['ca', 'encryption-key'];
const UNTRUSTED = 'unable to verify|self-signed certificate';
const WHO_AM_I = ['POST', '/apis/authentication.k8s.io/v1/selfsubjectreviews', {}];

const secret = (name, more) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { namespace: 'default', name },
  ...more,
});
const [busy, quiet] = ['busy', 'quiet'].map((name) => secret(name, { stringData: { key: 'first' } }));
const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { namespace: 'default', name: 'robot' } };
const tokenSecret = secret('robot', { type: 'kubernetes.io/service-account-token' });
tokenSecret.metadata.annotations = { 'kubernetes.io/service-account.name': 'robot' };
const valueIn = ({ data }) => atob(data.key);

function background(args) {
  const running = flotilla(args);
  onTestFinished(() => running.stop());
  return running;
}

async function run(...args) {
  const command = background(args);
  return [await command.exit, command.output()];
}

/** Each request is on a new connection, and so meets the certificates of that moment. */
function steadyRequests(replicas, client) {
  const load = { failures: [], last: 0, isOn: true };
  async function round({ control, grpcPort }, value) {
    const api = apiAt({ ...control, ca: client.ca });
    await api.patch(busy, { stringData: { key: String(value) } });
    load.last = value;
    await api.list(busy);
    await grpcClient('Binding', grpcPort, api).call('List', {});
  }
  async function repeat() {
    for (let count = 1; load.isOn; count++) {
      await round(replicas[count % replicas.length], count).catch((error) => load.failures.push(String(error)));
      await sleep(200);
    }
  }
  const running = repeat();
  const stop = () => ((load.isOn = false), running.then(() => load));
  onTestFinished(stop);
  return stop;
}

test('the authority and the encryption key are replaced under load, and no one is locked out', async () => {
  const [redis, home] = [await redisWith(), scratchDirectory()];
  const [dataDir, farDir] = [join(home, 'near'), join(home, 'far')];
  const file = (name) => join(dataDir, 'credentials', name);
  const flags = ['--redis', redis.url, '--cluster-status-update-frequency', '1s', '--cluster-success-threshold', '0s'];
  const near = await started(dataDir, [...flags, '--backup-dir', join(home, 'backups')]);
  cpSync(file(''), join(farDir, 'credentials'), { recursive: true });
  const executor = background(['serve', 'executor', '--data-dir', dataDir, ...flags]);
  const [far] = await Promise.all([started(farDir, flags), executor.printed(/"ready"/)]);
  function updateFar() {
    for (const name of ['ca.key', 'ca.crt', 'encryption.keys']) {
      cpSync(file(name), join(farDir, 'draft'));
      renameSync(join(farDir, 'draft'), join(farDir, 'credentials', name));
    }
  }
  const rotate = (...args) => run('rotate', ...args, '--data-dir', dataDir);
  const both = (step, ...more) => Promise.all(SUBJECTS.map((subject) => rotate(step, subject, ...more)));
  const done = (text = '') => [0, expect.stringContaining(text)];
  const refused = (text) => [1, expect.stringContaining(text)];

  const [edge, away] = [await newMember(), await newMember()];
  await Promise.all(
    ['edge', 'away'].map((name) => joinForPull(dataDir, home, name, '--gateway', `127.0.0.1:${near.grpcPort}`)),
  );
  const [edgeAgent, awayAgent] = Object.entries({ edge, away }).map((pair) =>
    background(agentArguments(home, ...pair)),
  );
  const policy = everywhere(busy);
  policy.spec.resourceSelectors = [busy, quiet].map(make.referenceTo);
  await near.control.create(busy, quiet, account, tokenSecret, policy);
  for (const member of [edge, away]) await copyOn(member, quiet, valueIn).toBe('first');
  await awayAgent.stop();
  const quietCopy = await edge.get(quiet);

  const heldToken = async () => atob((await near.control.get(tokenSecret)).data?.token ?? '');
  await expect.poll(heldToken).not.toBe('');
  const [oldCa, oldToken] = [near.control.ca, await heldToken()];
  const openssl = (line, input) =>
    String(execFileSync('openssl', line.split(' '), { cwd: file(''), input, stdio: 'pipe' }));
  function newClientCertificate() {
    const key = openssl('genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256');
    writeFileSync(join(home, 'ann.key'), key);
    const request = openssl('req -new -key ../../ann.key -subj /CN=ann');
    return { key, cert: openssl('x509 -req -CA ca.crt -CAkey ca.key -set_serial 7', request) };
  }
  const userAt = (credential) => apiAt({ server: near.control.server, ca: oldCa, ...credential });
  const whoIs = (api) => api.call(...WHO_AM_I).then(({ status }) => status.userInfo.username, String);
  const oldAnn = userAt({ clientCertificate: newClientCertificate() });
  const backup = join(home, 'old.backup');
  expect(await run('backup', backup, '--data-dir', dataDir, '--redis', redis.url)).toEqual(done());

  const client = { ca: oldCa };
  const stopLoad = steadyRequests([near, far], client);
  expect(await both('start')).toEqual([done('switch ca'), done('switch encryption-key')]);
  const keys = readFileSync(file('encryption.keys'), 'utf8');
  expect(await rotate('start', 'encryption-key')).toEqual(done('Nothing was left to do'));
  expect(await rotate('switch', 'encryption-key', '--wait', '0s')).toEqual(refused(`/${far.pid}`));
  expect(readFileSync(file('encryption.keys'), 'utf8')).toBe(keys);
  updateFar();
  expect(await both('switch')).toEqual([done('finish ca'), done('finish encryption-key')]);
  // The agent is renewed while the replicas differ.
  await edgeAgent.printed(/the certificate was renewed/);
  updateFar();
  await expect.poll(heldToken).not.toBe(oldToken);
  expect([await whoIs(userAt({ token: oldToken })), await whoIs(oldAnn)]).toEqual([
    'system:serviceaccount:default:robot',
    'ann',
  ]);

  const finishing = background(['rotate', 'finish', 'ca', '--data-dir', dataDir]);
  await finishing.printed(/agents of away have no certificate[^]*used a client certificate or a token of the old/);
  await finishing.stop('SIGKILL');
  const { checks } = await near.control.call('GET', '/admin/v1/doctor');
  expect(
    checks.flatMap(({ findings }) => findings).filter(({ reason }) => reason === 'RotationUnfinished'),
  ).toHaveLength(2);
  background(agentArguments(home, 'away', away));
  client.ca = apisIn(join(dataDir, 'kubeconfig')).flotilla.ca;
  near.control = apiAt({ ...near.control, ca: client.ca });
  expect(await rotate('finish', 'ca', '--unused-for', '0s')).toEqual(done());
  expect(await rotate('finish', 'encryption-key')).toEqual(done('retired'));
  updateFar();

  const newCa = readFileSync(file('ca.crt'), 'utf8');
  const previousOf = ({ authorities, encryptionKeys }) => [...authorities.previous, ...encryptionKeys.previous];
  await expect
    .poll(async () => (await near.control.call('GET', '/admin/v1/rotation')).replicas.flatMap(previousOf))
    .toEqual([]);
  const { failures, last } = await stopLoad();
  expect([failures, last > 2]).toEqual([[], true]);
  for (const member of [edge, away]) await copyOn(member, busy, valueIn).toBe(String(last));
  expect(await edge.get(quiet)).toEqual(quietCopy);
  expect([near, far, executor].flatMap(({ output }) => output().match(/.*(encryption key|"error").*/g) ?? [])).toEqual(
    [],
  );

  // Only the new authority counts, for clients and between replicas.
  expect(certificatesIn(newCa).map(authorityIdOf)).toEqual([expect.not.stringMatching(authorityIdOf(oldCa))]);
  await expect.poll(async () => atob((await near.control.get(tokenSecret)).data['ca.crt'])).toBe(newCa);
  const asked = [
    { token: near.control.token },
    { ca: newCa, token: oldToken },
    { ca: newCa, clientCertificate: oldAnn.clientCertificate },
    { ca: newCa, token: await heldToken() },
    { ca: newCa, clientCertificate: newClientCertificate() },
  ];
  expect(await Promise.all([...asked.map(userAt), oldAnn].map(whoIs))).toEqual([
    expect.stringMatching(new RegExp(UNTRUSTED)),
    expect.stringContaining('a valid bearer token'),
    expect.stringContaining('a valid bearer token'),
    'system:serviceaccount:default:robot',
    'ann',
    // Its connection may be from before the finish.
    expect.stringMatching(new RegExp(`a valid bearer token|${UNTRUSTED}`)),
  ]);
  const throughTunnel = '/apis/cluster.karmada.io/v1alpha1/clusters/edge/proxy/version';
  expect((await apiAt({ ...far.control, ca: newCa }).raw('GET', throughTunnel)).code).toBe(200);

  // The old backup opens with the retired key, and without that the message names it.
  const restoring = ['--redis', redis.url, '--redis-prefix', 'restored'];
  const [newKey, retired] = readFileSync(file('encryption.keys'), 'utf8').split('\n');
  const [, shown] = await rotate('status', '-o', 'json');
  const [{ id }] = JSON.parse(shown).rotations[1].retired;
  expect(retired).toContain(`${keys.split('\n')[0]} retired`);
  await Promise.all([near.stop(), far.stop(), executor.stop()]);
  writeFileSync(join(farDir, 'credentials/encryption.keys'), newKey);
  expect(await run('restore', backup, '--data-dir', farDir, ...restoring)).toEqual(refused(id));
  expect(await run('restore', backup, '--data-dir', dataDir, ...restoring)).toEqual(done());
  expect(valueIn(await (await started(farDir, restoring)).control.get(busy))).toBe('first');
}, 600_000);
