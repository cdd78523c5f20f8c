import { once } from 'node:events';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { createCredentials, issueServerCertificate } from '@flotilla/auth';
import { systemEnvironment } from '@flotilla/base';
import { ResourceInterpreterWebhookConfiguration as Configuration } from '@flotilla/kinds/webhook-configuration';
import { admit, afterCreate } from '@flotilla/kube/kind';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { destinationOf, WebhookClient } from './webhook-client.ts';
import { webhookRules } from './webhooks.ts';

const app = {
  apiVersion: 'example.com/v1',
  kind: 'App',
  metadata: { namespace: 'shop', name: 'web' },
  spec: { size: 6, empty: {} },
};
const everything = { operations: ['*'], apiGroups: ['example.com'], apiVersions: ['*'], kinds: ['App'] };
const client = new WebhookClient(async () => ({ spec: { clusterIP: '127.0.0.1' } }));

let server, caBundle, port, respond, received, replyType;
beforeAll(async () => {
  const { authority } = await createCredentials();
  caBundle = btoa(authority.cert);
  server = createServer(await issueServerCertificate(authority, ['hook.tools.svc']), (request, reply) => {
    void json(request).then(({ request: asked, ...envelope }) => {
      received = { url: request.url, envelope, ...asked };
      if (respond) {
        reply.end(JSON.stringify({ ...replyType, response: { uid: asked.uid, successful: true, ...respond } }));
      }
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  ({ port } = server.address());
});
afterAll(() => client.reset().then(() => void server.close()));

const webhook = (fields) => ({
  name: 'hook.example.com',
  interpreterContextVersions: ['v1alpha1'],
  clientConfig: { url: `https://127.0.0.1:${port}/ask`, caBundle },
  rules: [everything],
  ...fields,
});
const stored = (name, ...webhooks) =>
  afterCreate(Configuration, admit(Configuration, { metadata: { name }, webhooks }).object, systemEnvironment);
const rulesOf = (...configurations) => webhookRules(configurations, app, { post: client.post, newUid: () => 'uid' });
const ask = (operation, response, argument, fields) => {
  respond = response;
  return rulesOf(stored('c', webhook(fields)))[operation](app, argument);
};
const patching = (path, value) => ({
  patchType: 'JSONPatch',
  patch: btoa(JSON.stringify([{ op: 'add', path, value }])),
});
const dependency = { apiVersion: 'v1', kind: 'Secret', name: 's' };

test.each([
  [
    'InterpretReplica',
    undefined,
    {},
    { replicas: 6, replicaRequirements: { resourceRequest: { cpu: '0.5' }, x: 1 } },
    { replicas: 6, requirements: { resourceRequest: { cpu: '500m' }, namespace: 'shop' } },
  ],
  ['InterpretComponent', undefined, {}, { components: [{ name: 'a', replicas: 1 }] }, [{ name: 'a', replicas: 1 }]],
  ['ReviseReplica', 2, { replicas: 2 }, patching('/spec/size', 2), { ...app, spec: { size: 2, empty: {} } }],
  ['Retain', { kind: 'App' }, { observedObject: { kind: 'App' } }, {}, app],
  ['InterpretStatus', undefined, {}, { rawStatus: { up: 1 } }, { up: 1 }],
  [
    'AggregateStatus',
    [{ clusterName: 'a' }],
    { aggregatedStatus: [{ clusterName: 'a' }] },
    patching('/status', { up: 2 }),
    { ...app, status: { up: 2 } },
  ],
  ['InterpretHealth', undefined, {}, { healthy: false }, false],
  ['InterpretDependency', undefined, {}, { dependencies: [dependency] }, [dependency]],
])('%s goes over the wire', async (operation, argument, sent, response, result) => {
  expect(await ask(operation, response, argument)).toEqual(result);
  expect(received).toEqual({
    url: '/ask?timeout=10s',
    envelope: { apiVersion: 'config.karmada.io/v1alpha1', kind: 'ResourceInterpreterContext' },
    uid: 'uid',
    kind: { group: 'example.com', version: 'v1', kind: 'App' },
    ...app.metadata,
    operation,
    object: app,
    replicas: 0,
    ...sent,
  });
});

test.each([
  ['InterpretHealth', {}, 'response.healthy is required'],
  ['InterpretReplica', {}, 'response.replicas is required'],
  ['InterpretStatus', {}, 'response.rawStatus is required'],
  ['InterpretHealth', { uid: 'other' }, "response.uid is not the request's"],
  ['InterpretHealth', { successful: false, status: { code: 500, message: 'no' } }, 'it refused with code 500: no'],
  ['Retain', { patchType: 'JSONPatch' }, 'must come together'],
  ['Retain', patching('/a/b', 1), 'there is no field "a"'],
  ['InterpretDependency', { dependencies: [{ apiVersion: 'v1', kind: 'Secret' }] }, 'needs a name or a labelSelector'],
  ['InterpretHealth', undefined, 'it did not answer within 1 s'],
])('%s fails on %j', async (operation, response, message) => {
  await expect(ask(operation, response, app, { timeoutSeconds: response ? 10 : 1 })).rejects.toThrow(
    new RegExp(`^webhook c/hook.example.com: .*${message}`),
  );
});

test("a Service's address is used, with its name for the certificate, and a stranger's certificate is refused", async () => {
  const service = { namespace: 'tools', name: 'hook', port };
  const askAt = (clientConfig) => ask('InterpretHealth', { healthy: true }, undefined, { clientConfig });
  expect(await askAt({ service, caBundle })).toBe(true);
  await expect(askAt({ service: { ...service, name: 'other' }, caBundle })).rejects.toThrow('other.tools.svc');
  await expect(askAt({ service })).rejects.toThrow('certificate');
  expect(destinationOf({ service }, undefined).url).toBe(`https://hook.tools.svc:${port}`);
  expect(() => destinationOf({ service }, { spec: { clusterIP: 'None' } })).toThrow('is headless');
});

test('a reply may leave out its type, but not name another', async () => {
  onTestFinished(() => (replyType = undefined));
  const askWith = (type) => ((replyType = type), ask('InterpretHealth', { healthy: true }));
  const whole = { apiVersion: 'config.karmada.io/v1alpha1', kind: 'ResourceInterpreterContext' };
  for (const type of [{}, { apiVersion: '', kind: '' }, whole]) expect(await askWith(type)).toBe(true);
  await expect(askWith({ kind: 'AdmissionReview' })).rejects.toThrow('is not a ResourceInterpreterContext');
});

test("requirements get the template's namespace only if there are some, and they name none", async () => {
  const given = async (replicaRequirements) =>
    (await ask('InterpretReplica', { replicas: 1, replicaRequirements })).requirements;
  expect(await given({ namespace: '' })).toEqual({ namespace: 'shop' });
  expect(await given({ namespace: 'jobs' })).toEqual({ namespace: 'jobs' });
  expect(await given(undefined)).toBeUndefined();
});

test('a webhook for every operation need not know of components', async () => {
  expect(await ask('InterpretComponent', { successful: false })).toBeUndefined();
  const rules = [{ ...everything, operations: ['InterpretComponent'] }];
  await expect(ask('InterpretComponent', { successful: false }, undefined, { rules })).rejects.toThrow('it refused');
});

test('only the first match by name is called, and only for its operations', async () => {
  const at = (path, operations) =>
    webhook({
      clientConfig: { url: `https://127.0.0.1:${port}/${path}`, caBundle },
      rules: [{ ...everything, operations }],
    });
  const rules = rulesOf(stored('b', at('b', ['InterpretHealth', 'Retain'])), stored('a', at('a', ['InterpretHealth'])));
  respond = { healthy: true };
  await rules.InterpretHealth(app);
  expect([received.url, Object.keys(rules)]).toEqual(['/a?timeout=10s', ['Retain', 'InterpretHealth']]);
});

test.each([
  [{ name: 'hook' }, 'at least three segments'],
  [{ timeoutSeconds: 31 }, 'from 1 to 30'],
  [{ interpreterContextVersions: ['v1'] }, 'must include v1alpha1'],
  [{ clientConfig: {} }, 'exactly one of url and service'],
  [{ clientConfig: { url: 'http://hook.example' } }, 'must be an https URL'],
  [{ rules: [{ ...everything, operations: ['Prune'] }] }, 'unsupported value "Prune"'],
  [{ rules: [{ ...everything, kinds: ['*', 'App'] }] }, "'*' must stand alone"],
  [{ rules: [{ ...everything, apiVersions: [] }] }, 'apiVersions: is required'],
])('a webhook with %j is refused', (fields, message) => {
  expect(() => stored('c', webhook(fields))).toThrow(message);
});
