import { describe, expect, onTestFinished, test } from 'vitest';
import { grpcClient, outcomeIn, sharesIn } from '../support/grpc.ts';
import * as make from '../support/objects.ts';
import { submitting, useStack } from './context.ts';

const { bindingOf, configMap, deployment, evenly, on, policy, withMetadata } = make;
const json = (value) => Buffer.from(JSON.stringify(value));
const namesIn = ({ bindings }) => bindings.map(({ metadata }) => metadata.name);

export function grpcSurface(currentStack) {
  const t = useStack(currentStack);
  const { placed, rpc, schedule } = t;
  const binding = (method, request) => rpc('Binding').call(method, request);
  const nameOf = (object) => bindingOf(object).metadata;

  describe('ScheduleMany', () => {
    test('answers in order, and those for one binding take turns', async () => {
      const { stream, received, ended } = rpc('Scheduler').open('ScheduleMany');
      const replicas = Array.from({ length: 300 }, (_, index) => index + 1);
      for (const count of replicas) {
        stream.write(submitting(deployment(t.ns, `app${count % 30}`, count), on('member1')));
      }
      stream.end();
      expect(await ended).toBe('OK');
      expect(received.map((response) => [sharesIn(response).member1, response.observedGeneration])).toEqual(
        replicas.map((count) => [count, Math.ceil(count / 30)]),
      );
      await t.control.remove(make.namespace(t.ns));
      await expect.poll(() => t.control.get(make.namespace(t.ns))).toBeUndefined();
    });

    test('answers each before the next is sent, and ends at a bad one with its position', async () => {
      const { stream, received, ended } = rpc('Scheduler').open('ScheduleMany');
      const request = submitting(deployment(t.ns, 'web', 1), {});
      stream.write(request);
      await expect.poll(() => received.length).toBe(1);
      for (const next of [request, submitting(deployment(t.ns, 'other', -1), {})]) stream.write(next);
      expect(await ended).toBe('INVALID_ARGUMENT: request 2: binding.spec.replicas: must be at least 0');
      expect(received.map(({ observedGeneration }) => observedGeneration)).toEqual([1, 1]);
    });
  });

  test('a binding is submitted, read, rendered and deleted', async () => {
    const web = await t.control.create(deployment(t.ns, 'web', 4));
    const request = submitting(web, { ...on('member1', 'member2'), ...evenly });
    const response = await schedule(request);
    await expect.poll(async () => (await t.control.get(web)).status?.readyReplicas).toBe(4);

    const { binding: stored } = await binding('Get', nameOf(web));
    expect(stored).toMatchObject({
      kind: 'ResourceBinding',
      spec: { clusters: response.targetClusters },
      status: { schedulerObservedGeneration: 1 },
    });
    expect(
      stored.status.aggregatedStatus.map(({ health, statusJson }) => [health, JSON.parse(statusJson).readyReplicas]),
    ).toEqual([
      ['Healthy', 2],
      ['Healthy', 2],
    ]);
    for (const again of [request, { binding: stored }]) {
      expect(outcomeIn(await schedule(again))).toEqual(outcomeIn(response));
    }
    expect((await binding('Get', nameOf(web))).binding).toEqual(stored);

    const [{ workName, manifest }, ...others] = (await binding('Render', { ...nameOf(web), cluster: 'member2' }))
      .manifests;
    const work = await t.control.get({ ...make.works, metadata: { namespace: 'karmada-es-member2', name: workName } });
    expect([JSON.parse(manifest), ...others]).toEqual(work.spec.workload.manifests);

    await expect(binding('Delete', { ...nameOf(web), resourceVersion: '1' })).rejects.toThrow(
      /^ABORTED: .*resourceVersion is "1"/,
    );
    await binding('Delete', nameOf(web));
    await placed(web).toEqual({});
    await expect(binding('Get', nameOf(web))).rejects.toThrow('NOT_FOUND');
  });

  test('List pages over both kinds of binding at one moment', async () => {
    const labels = { [t.ns]: 'yes' };
    const objects = [configMap(t.ns, 'a'), configMap(t.ns, 'b'), make.clusterRole(t.ns)];
    for (const object of objects) await schedule(submitting(withMetadata(object, { labels }), {}));
    await schedule(submitting(configMap(t.ns, 'unlabelled'), {}));
    expect(namesIn(await binding('List', { namespace: t.ns }))).toEqual([
      'a-configmap',
      'b-configmap',
      'unlabelled-configmap',
    ]);

    const request = { labelSelector: { matchLabels: labels }, pageSize: 1 };
    const pages = [await binding('List', request)];
    await binding('Delete', nameOf(objects[2]));
    while (pages.at(-1).nextPageToken) {
      pages.push(await binding('List', { ...request, pageToken: pages.at(-1).nextPageToken }));
    }
    expect(pages.flatMap(namesIn)).toEqual(['a-configmap', 'b-configmap', `${t.ns}-clusterrole`]);
  });

  test('Watch sends what exists, then what changes, and resumes from an event', async () => {
    const watch = (resourceVersion) => {
      const { stream, received } = rpc('Binding').open('Watch', { namespace: t.ns, resourceVersion });
      onTestFinished(() => stream.cancel());
      return received;
    };
    const story = (events) =>
      events
        .filter(({ type }) => type === 'ADDED' || type === 'DELETED')
        .map((event) => `${event.type} ${event.binding.metadata.name}`);
    await schedule(submitting(configMap(t.ns, 'old'), {}));
    const events = watch();
    await expect.poll(() => events.slice(0, 2).map(({ type }) => type)).toEqual(['ADDED', 'BOOKMARK']);
    await schedule(submitting(configMap(t.ns, 'new'), {}));
    await binding('Delete', nameOf(configMap(t.ns, 'old')));
    await expect
      .poll(() => story(events))
      .toEqual(['ADDED old-configmap', 'ADDED new-configmap', 'DELETED old-configmap']);

    const resumed = watch(events.findLast(({ type }) => type === 'ADDED').resourceVersion);
    await expect.poll(() => story(resumed)).toEqual(['DELETED old-configmap']);
    expect(await rpc('Binding').open('Watch', { resourceVersion: '1' }).ended).toMatch(/^OUT_OF_RANGE/);
  });

  test('Match says which policy gets a template, stored or not, and why the others do not', async () => {
    const map = configMap(t.ns, 'settings');
    const match = async (request) =>
      (await rpc('Detector').call('Match', request)).verdicts.map((one) => [
        one.policy.name,
        one.chosen ?? false,
        one.reason,
      ]);
    await t.control.create(policy('any', configMap(t.ns), on('member1')), map);
    await placed(map).toEqual({ member1: true });
    const named = (name) => policy(name, configMap(t.ns, name), {}, { priority: 1 });
    await t.control.create(named('settings'), named('future'));

    expect(await match({ reference: make.referenceTo(map) })).toEqual([
      ['settings', false, 'the template is already claimed, and it does not preempt the holder'],
      ['any', true, 'it holds the template'],
    ]);
    expect(await match({ manifest: json(configMap(t.ns, 'future')) })).toEqual([
      ['future', true, 'it is the best match'],
      ['any', false, 'it has a lower priority'],
    ]);
    await expect(binding('Delete', nameOf(map))).rejects.toThrow(/^FAILED_PRECONDITION: .* is held by a policy/);
  });

  test('the interpreter answers all eight operations in one batch', async () => {
    const web = deployment(t.ns, 'web', 2);
    web.spec.template.spec.serviceAccountName = 'robot';
    const asked = {
      INTERPRET_REPLICA: [undefined, { replicas: 2 }],
      INTERPRET_COMPONENT: [undefined, undefined],
      INTERPRET_DEPENDENCY: [undefined, [{ apiVersion: 'v1', kind: 'ServiceAccount', namespace: t.ns, name: 'robot' }]],
      REVISE_REPLICA: [1, { ...web, spec: { ...web.spec, replicas: 1 } }],
      RETAIN: [web, web],
      INTERPRET_STATUS: [undefined, undefined],
      INTERPRET_HEALTH: [undefined, false],
      AGGREGATE_STATUS: [
        [{ status: { replicas: 1 } }, { status: { replicas: 2 } }],
        expect.objectContaining({ replicas: 3 }),
      ],
    };
    const questions = Object.entries(asked).map(([name, [argument]]) => ({
      operation: `OPERATION_${name}`,
      object: json(web),
      argument: argument && json(argument),
    }));
    const { answers } = await rpc('Interpreter').call('Interpret', {
      questions: [...questions, { operation: 'OPERATION_RETAIN', object: json([]) }],
    });
    expect(answers.map(({ result, error }) => error ?? (result && JSON.parse(result)))).toEqual([
      ...Object.values(asked).map(([, expected]) => expected),
      'object must be a JSON object with apiVersion, kind and metadata',
    ]);
  });

  test.each([
    ['Binding', 'Get', {}, 'INVALID_ARGUMENT: name: is required'],
    ['Binding', 'List', { pageToken: 'nonsense' }, 'INVALID_ARGUMENT: pageToken:'],
    [
      'Binding',
      'List',
      { labelSelector: { matchExpressions: [{ key: 'a' }] } },
      'INVALID_ARGUMENT: labelSelector.matchExpressions[0].operator:',
    ],
    ['Binding', 'Render', { name: 'absent' }, 'NOT_FOUND'],
    [
      'Binding',
      'Render',
      { namespace: 'default', name: 'web-deployment', cluster: 'member3' },
      'INVALID_ARGUMENT: cluster: the binding is not placed',
    ],
    ['Detector', 'Match', {}, 'INVALID_ARGUMENT: reference: is required'],
    [
      'Detector',
      'Match',
      { reference: { apiVersion: 'v2', kind: 'Pod', name: 'a' } },
      'INVALID_ARGUMENT: reference.kind: Pod is not served in v2',
    ],
    ['Detector', 'Match', { manifest: Buffer.from('{') }, 'INVALID_ARGUMENT: manifest: malformed JSON'],
    ['Detector', 'Match', { manifest: json(configMap('default', 'A')) }, 'INVALID_ARGUMENT: manifest.metadata.name:'],
  ])('%s.%s names what is wrong with a request (%#)', async (service, method, request, expected) => {
    await expect(rpc(service).call(method, request)).rejects.toThrow(expected);
  });

  test('no token, no entry', async () => {
    const { ports, control } = currentStack();
    const stranger = (service) => grpcClient(service, ports[service.toLowerCase()], { ca: control.ca });
    for (const [service, method] of [
      ['Binding', 'List'],
      ['Detector', 'Match'],
      ['Interpreter', 'Interpret'],
    ]) {
      await expect(stranger(service).call(method, {})).rejects.toThrow('UNAUTHENTICATED');
    }
    expect(await stranger('Scheduler').open('ScheduleMany').ended).toMatch(/^UNAUTHENTICATED/);
  });

  const loggedBy = (service, id) =>
    expect.poll(async () => {
      const lines = (await currentStack().logOf(service))
        .split('\n')
        .filter((line) => line.includes(`"callId":"${id}"`));
      return lines.map((line) => JSON.parse(line)).map(({ method, code }) => `${method} ${code}`);
    });

  test("a call's id is in the log of each service that it reaches", async () => {
    // Only a kind with a script takes a call on to the interpreter.
    const set = { ...deployment(t.ns, 'web', 2), kind: 'ReplicaSet' };
    const script = make.customization(t.ns, set, { replicaRevision: 'function ReviseReplica(set) return set end' });
    onTestFinished(() => t.control.remove(script));
    await t.control.create(script, policy('web', set, { ...on('member1'), ...evenly }), set);
    // Until then the controllers call the same script, and this call could be told that it is busy.
    await expect
      .poll(async () => (await t.control.get(bindingOf(set)))?.status?.aggregatedStatus?.[0]?.applied)
      .toBe(true);
    await rpc('Binding', { 'x-request-id': t.ns }).call('Render', nameOf(set));
    await loggedBy('binding', t.ns).toEqual(['/flotilla.v1.Binding/Render OK']);
    await loggedBy('interpreter', t.ns).toEqual(['/flotilla.v1.Interpreter/Interpret OK']);
  });

  test('the server gives a call up at its deadline', async () => {
    const interpreter = rpc('Interpreter', { 'x-request-id': t.ns });
    await interpreter.call('Interpret', {});
    const waitingForever = interpreter.call(
      'Interpret',
      { leastRevision: Number.MAX_SAFE_INTEGER },
      { deadline: Date.now() + 1000 },
    );
    await expect(waitingForever).rejects.toThrow('DEADLINE_EXCEEDED');
    // The client's cancellation can come just ahead of the server's own timer.
    await loggedBy('interpreter', t.ns).toEqual([
      expect.stringMatching(/ OK$/),
      expect.stringMatching(/DEADLINE_EXCEEDED|CANCELLED/),
    ]);
  });
}
