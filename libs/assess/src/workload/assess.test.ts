import { DEFAULT_EXCLUSIONS } from '@flotilla/kinds/template';
import { describe, expect, test } from 'vitest';
import { assessWorkload } from './assess.ts';

const workload = { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'web' };
const template = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { namespace: 'shop', name: 'web' },
  spec: { replicas: 2 },
};
const policy = { kind: 'PropagationPolicy', metadata: { namespace: 'shop', name: 'web' }, spec: { placement: {} } };
const condition = (type, status, reason, message = 'any words') => ({
  type,
  status,
  reason,
  message,
  observedGeneration: 1,
});

const bindingWith = (status) => ({
  metadata: { namespace: 'shop', name: 'web', generation: 1, annotations: { 'flotilla.dev/origin': 'policy' } },
  spec: { resource: workload, placement: {}, replicas: 2, clusters: [{ name: 'east', replicas: 2 }] },
  status: { schedulerObservedGeneration: 1, ...status },
});

const workWith = (status, manifest = template) => ({
  metadata: { namespace: 'karmada-es-east', generation: 1, annotations: { 'flotilla.dev/binding-generation': '1' } },
  spec: { workload: { manifests: [manifest] } },
  status: { conditions: [condition('Applied', 'True')], manifestStatuses: [{ health: 'Healthy' }], ...status },
});

const fleetWith = ({ east = 'Ready', servicesDown = [] }) => ({
  clusters: new Map([['east', { state: east }]]),
  servicesDown,
  exclusions: DEFAULT_EXCLUSIONS,
  now: 0,
});

const healthy = {
  workload,
  fleet: fleetWith({}),
  template,
  snapshot: template,
  policy,
  binding: bindingWith(),
  works: [workWith()],
};
const assess = (changes) => assessWorkload({ ...healthy, ...changes });
const reasonsOf = (changes) => assess(changes).reasons.map(({ state, code }) => `${state} ${code}`);

const edited = { template: { ...template, spec: { replicas: 3 } } };
const noted = (annotations) => ({ template: { ...template, metadata: { ...template.metadata, annotations } } });
const having = (...conditions) => ({ binding: bindingWith({ conditions }) });
const rolling = (phase) => ({ binding: bindingWith({ rollout: { phase, revision: 2, message: '' } }) });
const failed = (applyErrors) => ({ works: [workWith({ conditions: [condition('Applied', 'False')], applyErrors })] });
const reporting = (report) => ({ works: [workWith({ manifestStatuses: [{ health: 'Healthy', ...report }] })] });
const stale = { since: '1970-01-01T00:00:00Z', message: 'no answer' };

test.each([
  [['Healthy Healthy'], {}],
  [['Blocked StatusStale'], reporting({ health: 'Unknown', stale })],
  [['Blocked InterpreterUnavailable'], reporting({ health: 'Unknown', stale: { ...stale, awaitsInterpreter: true } })],
  [['Blocked FieldContested'], reporting({ contested: [{ field: 'a', manager: 'tuner' }] })],
  [['Blocked FieldsDropped'], reporting({ dropped: { fields: ['a'] } })],
  [['Healthy Healthy', 'Healthy Drifted'], reporting({ drifted: { fields: [{ field: 'a' }] } })],
  [['Unhealthy CopyDeleted'], reporting({ health: 'Unknown', drifted: { deleted: true } })],
  [['Unhealthy MissingDependency'], reporting({ missing: [{ kind: 'Secret', namespace: 'shop', name: 'key' }] })],
  [['Blocked RuleFailed'], failed([{ reason: 'RuleFailed', message: '' }])],
  [['Progressing InProgress', 'Progressing InProgress'], edited],
  [['Blocked ServiceDown'], { ...edited, fleet: fleetWith({ servicesDown: ['detector'] }) }],
  [['Healthy Healthy'], { fleet: fleetWith({ servicesDown: ['detector', 'executor'] }) }],
  [['Progressing InProgress'], { outdated: ['east'] }],
  [['Blocked ServiceDown'], { works: [], fleet: fleetWith({ servicesDown: ['binding'] }) }],
  [['Blocked DeliveredByAnother'], having(condition('FullyApplied', 'False', 'DeliveredByAnother'))],
  [['Blocked NoReplacement'], having(condition('Evicting', 'False', 'NoReplacement'))],
  [['Progressing RateLimited'], having(condition('Evicting', 'False', 'RateLimited'))],
  [['Progressing AwaitingReplacement'], having(condition('Evicting', 'True', 'AwaitingReplacement'))],
  [['Progressing Evicting'], having(condition('Evicting', 'True', 'OfALaterVersion'))],
  [['Healthy Healthy', 'Healthy AwaitingFailback'], having(condition('Evicting', 'False', 'AwaitingFailback'))],
  [['Blocked RolloutPaused'], rolling('Paused')],
  [['Progressing RolloutSoaking'], rolling('Soaking')],
  [['Progressing HealthUnknown'], { works: [workWith({ manifestStatuses: [{ health: 'Unknown' }] })] }],
  [
    ['Blocked ClusterNotReady', 'Progressing RolloutSoaking'],
    { ...rolling('Soaking'), fleet: fleetWith({ east: 'NotReady' }) },
  ],
])('%j, case %#', (expected, changes) => {
  expect(reasonsOf(changes)).toEqual(expected);
});

describe('a cause is read from its code, and without one the general reason is given', () => {
  test('for a Work that has failed', () => {
    expect(assess(failed([{ reason: 'AlreadyOnMember', message: 'taken' }])).reasons).toMatchObject([
      { code: 'AlreadyOnMember', clusters: ['east'], problem: { cause: 'taken' } },
    ]);
    expect(reasonsOf(failed([{ reason: 'Forbidden', message: 'x already exists in the cluster' }]))).toEqual([
      'Blocked RefusedByMember',
    ]);
    expect(assess(failed()).reasons).toMatchObject([{ code: 'RefusedByMember', problem: { cause: 'any words' } }]);
  });

  test('for a template that is held back', () => {
    const note = { 'flotilla.dev/not-propagated': 'any words' };
    const coded = { ...note, 'flotilla.dev/not-propagated-reason': 'InterpreterFailed' };
    expect([coded, note].flatMap((annotations) => assess(noted(annotations)).reasons)).toMatchObject([
      { code: 'InterpreterFailed', message: 'any words' },
      { code: 'PolicyNotReady', message: 'any words' },
    ]);
  });

  test('for a binding that lacks room', () => {
    const conditions = [condition('Scheduled', 'False', 'Unschedulable')];
    const shortfallWith = (availableReplicas) =>
      assess({ binding: bindingWith({ conditions, availableReplicas }) }).reasons[0].shortfall;
    expect([shortfallWith(0), shortfallWith(undefined)]).toEqual([{ replicas: 2, available: 0 }, undefined]);
  });
});

test('where nothing fits, only the clusters that the placement wants are blamed', () => {
  const misfitsOf = (rejections, east) =>
    assess({
      ...having(condition('Scheduled', 'False', 'NoClusterFit')),
      fleet: fleetWith({ east }),
      rejections: new Map(Object.entries(rejections)),
    }).reasons[0].misfits;
  const west = ['ApiNotServed', 'AffinityMismatch'];
  expect([
    misfitsOf({ west }),
    misfitsOf({ west, east: ['TaintUntolerated'] }),
    misfitsOf({ west, east: ['TaintUntolerated'] }, 'NotReady'),
  ]).toEqual([['AffinityMismatch'], ['TaintUntolerated'], ['ClusterNotReady']]);
});

test("a copy is counted by its kind's own fields, and not while its cluster is down", () => {
  const status = { desiredNumberScheduled: 5, currentNumberScheduled: 5, numberReady: 3 };
  const daemons = { apiVersion: 'apps/v1', kind: 'DaemonSet' };
  const works = [workWith({ manifestStatuses: [{ health: 'Unhealthy', status }] }, daemons)];
  expect(['Ready', 'NotReady'].flatMap((east) => assess({ works, fleet: fleetWith({ east }) }).copies)).toMatchObject([
    { state: 'Unhealthy', replicas: 5, readyReplicas: 3 },
    { state: 'Unknown', replicas: 5, readyReplicas: undefined },
  ]);
});

test('a copy that cannot be seen keeps its last figures, with the earliest time that it was missed', () => {
  const status = { replicas: 4, readyReplicas: 3 };
  const lastSeen = (east, report) =>
    assess({ ...reporting({ status, ...report }), fleet: { ...healthy.fleet, clusters: new Map([['east', east]]) } })
      .copies[0].lastSeen;
  const down = { state: 'NotReady', lastSeenAt: '1970-01-01T00:01:00Z' };
  expect([
    lastSeen({ state: 'Ready' }),
    lastSeen(down),
    lastSeen(down, { stale }),
    lastSeen({ state: 'Ready' }, { stale }),
  ]).toEqual([
    undefined,
    { time: down.lastSeenAt, ...status },
    { time: stale.since, ...status },
    { time: stale.since, ...status },
  ]);
});
