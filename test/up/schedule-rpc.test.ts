import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { copiesOn } from '../support/api.ts';
import { demo } from '../support/flotilla.ts';
import { grpcClient, sharesIn } from '../support/grpc.ts';
import * as make from '../support/objects.ts';

const { bindingOf, conditionIn, deployment, evenly, on } = make;

let flotilla, control, schedule, web, ns;
beforeAll(async () => void ({ control, schedule } = flotilla = await demo()));
afterAll(() => flotilla.dispose());
beforeEach(async () => {
  await control.create(make.namespace((ns = make.uniqueName())));
  web = deployment(ns, 'web', 4);
});

const submitting = (spec, metadata) => ({
  metadata: { ...bindingOf(web).metadata, ...metadata },
  spec: {
    resource: make.referenceTo(web),
    replicas: 4,
    placement: { ...on('member1', 'member2'), ...evenly },
    ...spec,
  },
});
const placed = (read) => expect.poll(() => copiesOn(flotilla.members, web, read));
const fullyApplied = (binding) =>
  expect.poll(async () => conditionIn(await control.get(binding), 'FullyApplied')?.reason);

test('a submitted binding is stored with its decision, and submitting it again changes nothing', async () => {
  const response = await schedule({ binding: submitting() });
  expect(response).toMatchObject({ reason: 'Success', observedGeneration: 1 });
  expect(sharesIn(response)).toEqual({ member1: 2, member2: 2 });
  expect(response.verdicts.map(({ name, chosen }) => [name, chosen])).toEqual([
    ['member1', true],
    ['member2', true],
    ['member3', false],
  ]);

  await fullyApplied(bindingOf(web)).toBe('TemplateNotFound');
  const stored = await control.get(bindingOf(web));
  expect(stored).toMatchObject({
    spec: { clusters: response.targetClusters },
    status: { schedulerObservedGeneration: 1 },
  });
  expect(sharesIn(await schedule({ binding: submitting({ clusters: [{ name: 'member3', replicas: 4 }] }) }))).toEqual(
    sharesIn(response),
  );
  expect(await control.get(bindingOf(web))).toEqual(stored);

  expect(await schedule({ binding: submitting({ replicas: 6 }) })).toMatchObject({ observedGeneration: 2 });
  expect((await control.get(bindingOf(web))).metadata.generation).toBe(2);
});

test('a submitted binding delivers its template for as long as that exists', async () => {
  await schedule({ binding: submitting() });
  await control.create(web);
  await placed().toEqual({ member1: 2, member2: 2 });
  await control.patch(web, { metadata: { labels: { edited: 'yes' } } });
  await placed((copy) => copy.metadata.labels.edited).toEqual({ member1: 'yes', member2: 'yes' });
  await control.remove(web);
  await placed().toEqual({});
});

test('a second binding of one object waits for the first, and says so', async () => {
  await control.create(web);
  await schedule({ binding: submitting() });
  await placed().toEqual({ member1: 2, member2: 2 });
  const second = submitting({ placement: on('member1') }, { name: 'second' });
  await schedule({ binding: second });
  await fullyApplied({ ...bindingOf(web), metadata: second.metadata }).toBe('DeliveredByAnother');
  await control.remove(bindingOf(web));
  await placed().toEqual({ member1: 4 });
});

test('with no namespace it is a ClusterResourceBinding', async () => {
  const role = await control.create(make.clusterRole(ns));
  await schedule({
    binding: { ...bindingOf(role), spec: { resource: make.referenceTo(role), placement: on('member3') } },
  });
  await fullyApplied(bindingOf(role)).toBe('FullyAppliedSuccess');
  expect(await copiesOn(flotilla.members, role)).toEqual({ member3: true });
});

test('a dry run stores nothing', async () => {
  expect(await schedule({ binding: submitting(), dryRun: true })).toMatchObject({
    reason: 'Success',
    observedGeneration: 0,
  });
  expect(await control.get(bindingOf(web))).toBeUndefined();
});

test('concurrent submissions of one binding all succeed', async () => {
  const responses = await Promise.all(
    [1, 2, 3, 4, 5, 6].map((replicas) => schedule({ binding: submitting({ replicas }) })),
  );
  expect(responses.map(({ observedGeneration }) => observedGeneration).sort()).toEqual([1, 2, 3, 4, 5, 6]);
});

test("a policy's binding can be decided, and not overwritten", async () => {
  await control.create(make.policy('web', web, on('member3')), web);
  await placed().toEqual({ member3: 4 });
  await expect(schedule({ binding: submitting() })).rejects.toThrow(/^FAILED_PRECONDITION: .* is held by a policy/);
  expect(sharesIn(await schedule({ binding: bindingOf(web) }))).toEqual({ member3: 4 });
});

const asking = (spec, metadata) => () => ({ binding: submitting(spec, metadata) });
const INVALID = 'INVALID_ARGUMENT: ';

test.each([
  [() => ({}), `${INVALID}binding: is required`],
  [asking({}, { name: '' }), `${INVALID}binding.metadata.name: is required`],
  [asking({}, { name: 'Not/Legal' }), `${INVALID}binding.metadata.name: "Not/Legal" must consist of`],
  [asking({ resource: undefined }), `${INVALID}binding.spec.resource: is required`],
  [
    asking({ resource: { apiVersion: 'v1', kind: 'Secret', namespace: 'karmada-cluster', name: 'a' } }),
    `${INVALID}binding.spec.resource.namespace: must be`,
  ],
  [asking({ replicas: -1 }), `${INVALID}binding.spec.replicas: must be at least 0`],
  [
    asking({ replicaRequirements: { resourceRequest: { cpu: 'lots' } } }),
    `${INVALID}binding.spec.replicaRequirements.resourceRequest.cpu: "lots" is not a quantity`,
  ],
  [asking({ rescheduleTriggeredAt: 'soon' }), `${INVALID}binding.spec.rescheduleTriggeredAt: "soon" is not a time`],
  [
    asking({ rescheduleTriggeredAt: '9999-12-31T23:59:59Z' }),
    `${INVALID}binding.spec.rescheduleTriggeredAt: must not be in the future`,
  ],
  [asking({ placement: undefined }), `${INVALID}binding.spec.placement: is required`],
  [
    asking({ placement: { spreadConstraints: [{ minGroups: 3, maxGroups: 2 }] } }),
    `${INVALID}binding.spec.placement.spreadConstraints[0].maxGroups`,
  ],
  [
    () => ({ binding: submitting(), clusters: [make.cluster('a')] }),
    `${INVALID}clusters: may be given only with dry_run`,
  ],
  [
    () => ({ binding: submitting(), dryRun: true, clusters: [make.cluster('a'), make.cluster('a')] }),
    `${INVALID}clusters[1].metadata.name: "a" is given twice`,
  ],
  [() => ({ binding: bindingOf(web) }), 'NOT_FOUND: resourcebindings.work.karmada.io "web-deployment" not found'],
  [
    asking({ resource: { apiVersion: 'v1', kind: 'Secret', name: 'a' } }, { namespace: 'absent' }),
    'NOT_FOUND: namespaces "absent" not found',
  ],
  [asking({ schedulerName: 'other' }), 'cannot be scheduled here: spec.schedulerName is "other"'],
])('a bad request names its field, and stores nothing (%#)', async (request, expected) => {
  await expect(schedule(request())).rejects.toThrow(expected);
  expect(await control.list(bindingOf(web))).toEqual([]);
});

test.each([undefined, 'wrong'])('a call with token %s is refused', async (token) => {
  const stranger = grpcClient('Scheduler', flotilla.grpcPort, { ca: control.ca, token });
  await expect(stranger.call('Schedule', { binding: submitting() })).rejects.toThrow('UNAUTHENTICATED');
});

test("every problem of the conformance file gets Karmada's answer", async () => {
  const lines = readFileSync(new URL('../conformance/scheduling.jsonl', import.meta.url), 'utf8')
    .trim()
    .split('\n');
  const problems = lines
    .map((line) => JSON.parse(line))
    .flatMap(({ clusters, cases }) => cases.map((one) => ({ ...one, clusters })));
  expect(problems.length).toBeGreaterThan(600);
  for (const [index, { binding, clusters, expect: expected }] of problems.entries()) {
    const { targetClusters, reason, message, affinityName } = await schedule({ binding, clusters, dryRun: true });
    expect({ reason, message, affinityName, clusters: targetClusters }, `problem ${index}`).toMatchObject(expected);
  }
});
