import { FederatedHPA, metricsOf, sourceOf } from '@flotilla/kinds/federated-hpa';
import { admit } from '@flotilla/kube/kind';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DEFAULT_HPA_SETTINGS as settings } from '../../settings.ts';
import { decide } from './decide.ts';
import { historyFor, withRescale } from './history.ts';

const NOW = Date.UTC(2026, 0, 1);
const HOUR_AGO = NOW - 3_600_000;

const resource = (target, name = 'cpu') => ({
  type: 'Resource',
  resource: { name, target: { type: 'Utilization', ...target } },
});
const CPU = resource({ averageUtilization: 50 });
const queue = (target) => ({
  type: 'External',
  external: { metric: { name: 'queue' }, target: { type: 'AverageValue', ...target } },
});

const autoscalerWith = (spec) =>
  admit(FederatedHPA, {
    metadata: { name: 'web' },
    spec: { scaleTargetRef: { kind: 'Deployment', name: 'web' }, maxReplicas: 100, metrics: [CPU], ...spec },
  }).object;

/** It requests one cpu. `usage` is in thousandths. */
const pod = (usage, more) => ({
  name: 'web',
  usage,
  phase: 'Running',
  isTerminating: false,
  startedAt: HOUR_AGO,
  readiness: { isReady: true, since: HOUR_AGO },
  containers: [{ name: 'main', requests: { cpu: '1' } }],
  ...more,
});
const pods = (count, usage, more) => Array.from({ length: count }, () => pod(usage, more));

/** With no window and no rate limit, unless the spec has its own `behavior`. */
function decided(replicas, all, { spec, value, history, now = NOW, ...observation } = {}) {
  const free = { stabilizationWindowSeconds: 0, policies: [{ type: 'Pods', value: 100, periodSeconds: 1 }] };
  const autoscaler = autoscalerWith({ behavior: { scaleUp: free, scaleDown: free }, ...spec });
  const samples = new Map(
    all.flatMap((one) => (one.usage === undefined ? [] : [[one, { value: one.usage, since: one.since }]])),
  );
  const observed = {
    pods: all,
    unseenPods: 0,
    runningReplicas: all.length,
    podsPerReplica: 1,
    placedPods: all.length + (observation.unseenPods ?? 0),
    unread: new Map(),
    readings: metricsOf(autoscaler).map((metric) => ({ source: sourceOf(metric), samples, value })),
    ...observation,
  };
  const decision = decide({
    autoscaler,
    replicas,
    observed,
    settings,
    now,
    history: history ?? historyFor(undefined, 'uid', replicas, now),
  });
  return { ...decision, reasons: Object.fromEntries(decision.conditions.map(({ type, reason }) => [type, reason])) };
}

describe('a metric of each pod', () => {
  const starting = { startedAt: NOW - 60_000 };
  const sidecar = {
    containers: [
      { name: 'main', requests: { cpu: '1' } },
      { name: 'proxy', requests: { cpu: '1' } },
    ],
  };
  const ofMain = {
    type: 'ContainerResource',
    containerResource: { name: 'cpu', container: 'main', target: CPU.resource.target },
  };
  const perPod = {
    type: 'Pods',
    pods: { metric: { name: 'requests' }, target: { type: 'AverageValue', averageValue: '2' } },
  };

  test.each([
    ['twice the target doubles the count', 4, pods(4, 1000), {}, 8],
    ['half of it halves the count', 4, pods(4, 250), {}, 2],
    ['a tenth above is tolerated', 10, pods(10, 550), {}, 10],
    ['a tenth below is tolerated', 10, pods(10, 450), {}, 10],
    ['more than that is not', 10, pods(10, 560), {}, 12],
    ['under Duplicated the result is for one cluster', 2, pods(6, 1000), { podsPerReplica: 3 }, 4],
    ['pods that have yet to be made do not compound a rise', 8, pods(4, 1000), {}, 8],
    [
      'terminating and failed pods are left out',
      2,
      [...pods(2, 500), pod(9000, { isTerminating: true }), pod(9000, { phase: 'Failed' })],
      {},
      2,
    ],
    ['a pod with no sample is idle on the way up', 4, [...pods(3, 1000), pod()], {}, 6],
    ['and so may cancel the rise', 4, [pod(1000), ...pods(3)], {}, 4],
    ['it uses its whole request on the way down', 8, [...pods(7, 100), pod()], {}, 4],
    ['and so may cancel the fall', 4, [...pods(2, 100), ...pods(2)], {}, 4],
    ['a pending pod is idle on the way up', 4, [...pods(2, 1050), ...pods(2, undefined, { phase: 'Pending' })], {}, 4],
    ['and is left out on the way down', 4, [...pods(2, 250), ...pods(2, undefined, { phase: 'Pending' })], {}, 1],
    [
      "a new pod's cpu does not count until it is ready",
      2,
      [pod(500), pod(9000, { ...starting, readiness: { isReady: false, since: NOW } })],
      {},
      2,
    ],
    [
      'nor does a sample from before that',
      2,
      [pod(500), pod(9000, { ...starting, since: NOW - 9000, readiness: { isReady: true, since: NOW - 5000 } })],
      {},
      2,
    ],
    [
      'nor that of a pod which has never been ready',
      2,
      [pod(500), pod(9000, { readiness: { isReady: false, since: HOUR_AGO } })],
      {},
      2,
    ],
    [
      'a pod that has become unready does count',
      2,
      [pod(500), pod(1500, { readiness: { isReady: false, since: NOW } })],
      {},
      4,
    ],
    ["a sidecar's request counts", 2, pods(2, 1000, sidecar), {}, 2],
    ["a pod's own request replaces its containers'", 2, pods(2, 1000, { requests: { cpu: '4' } }), {}, 1],
    [
      'one container is measured against its own request',
      2,
      pods(2, 1000, sidecar),
      { spec: { metrics: [ofMain] } },
      4,
    ],
    [
      'an average value needs no request',
      2,
      pods(2, 300, { containers: [] }),
      { spec: { metrics: [resource({ averageValue: '100m' })] } },
      6,
    ],
    ['a custom metric is averaged', 2, [pod(1000), pod(9000)], { spec: { metrics: [perPod] } }, 5],
    ['the share of a cluster that is not seen is idle on the way up', 4, pods(2, 2000), { unseenPods: 2 }, 8],
    [
      'a cluster that is not read prevents a fall',
      10,
      pods(9, 0),
      { unseenPods: 1, unread: new Map([['b', 'down']]) },
      10,
    ],
    [
      'a copy that lacks its pods does not lower the count while the rest are busy',
      10,
      pods(5, 600),
      { placedPods: 10 },
      10,
    ],
    ['nor further than their load allows', 10, pods(5, 250), { placedPods: 10 }, 5],
    ['a count that was never placed comes back to what is needed', 90, pods(4, 1000), { placedPods: 4 }, 8],
    ['a vast share that is not seen costs no memory', 4, pods(4, 1000), { unseenPods: 2e9 }, 4],
  ])('%s', (_, replicas, all, options, expected) => expect(decided(replicas, all, options).replicas).toBe(expected));

  test('the status has the figures of the pods that count', () => {
    expect(decided(3, [pod(700), pod(801), pod()]).currentMetrics).toEqual([
      { type: 'Resource', resource: { name: 'cpu', current: { averageUtilization: 75, averageValue: '750m' } } },
    ]);
  });

  test.each([
    [[], 'no pod was found'],
    [pods(2), 'no pod is ready and has a sample yet'],
    [[pod(1, { containers: [{ name: 'main' }] })], 'pod web has a container with no request for it'],
  ])('it fails, and says why', (all, why) => {
    const { replicas, reasons, failures } = decided(2, all);
    expect([replicas, reasons.ScalingActive]).toEqual([2, 'FailedGetResourceMetric']);
    expect(failures[0].message).toContain(why);
  });
});

describe('a single value', () => {
  const [average, whole] = [queue({ averageValue: '10' }), queue({ type: 'Value', value: '10' })];
  test.each([
    ['is shared among the pods', average, 2, pods(2), { value: 55_000 }, 6],
    ['is divided by the clusters once', average, 2, pods(4), { value: 120_000, podsPerReplica: 2 }, 6],
    ['leaves the count alone within tolerance, even during a surge', average, 4, pods(5), { value: 52_000 }, 4],
    ['starts a workload that has no pod', average, 0, [], { value: 25_000 }, 3],
    ['stops one', average, 3, pods(3), { value: 0 }, 0],
    [
      'as a whole scales the pods that are ready',
      whole,
      3,
      [...pods(2), pod(0, { phase: 'Pending' })],
      { value: 30_000 },
      6,
    ],
    ['as a whole starts a workload', whole, 0, [], { value: 25_000 }, 3],
    ['as a whole does not stop one whose pods are starting', whole, 3, [], { value: 25_000, placedPods: 3 }, 3],
  ])('%s', (_, metric, replicas, all, options, expected) => {
    expect(decided(replicas, all, { ...options, spec: { minReplicas: 0, metrics: [metric] } }).replicas).toBe(expected);
  });

  test('a cluster that stops reporting it holds the count, and one that never did does not', () => {
    const spec = { metrics: [average] };
    const pass = (history, value, ...have) => {
      const answers = new Map(['a', 'b', 'c'].map((cluster) => [cluster, have.includes(cluster)]));
      return decided(10, pods(10), { spec, history, readings: [{ source: sourceOf(average), value, answers }] });
    };
    const { history } = pass(undefined, 100_000, 'a', 'b');
    expect(pass(history, 50_000, 'a', 'b').replicas).toBe(5);
    expect(pass(history, 50_000, 'a')).toMatchObject({ replicas: 10, reasons: { ClustersRead: 'ClusterNotRead' } });
    expect(pass({ ...history, reporters: { ...history.reporters, generation: -1 } }, 50_000, 'a').replicas).toBe(5);
  });

  test('the greatest proposal wins, and a metric that fails lets the others raise the count but not lower it', () => {
    const spec = { metrics: [CPU, average] };
    expect(decided(4, pods(4, 1000), { spec, value: 90_000 })).toMatchObject({
      replicas: 9,
      reason: 'external metric queue above target',
    });
    expect(decided(4, pods(4, 1000), { spec })).toMatchObject({
      replicas: 8,
      reasons: { ScalingActive: 'ValidMetricFound' },
    });
    expect(decided(4, pods(4, 100), { spec })).toMatchObject({
      replicas: 4,
      reasons: { ScalingActive: 'FailedGetExternalMetric' },
    });
  });
});

describe('pace', () => {
  const policies = [
    { type: 'Pods', value: 2, periodSeconds: 60 },
    { type: 'Percent', value: 50, periodSeconds: 60 },
  ];
  const ruled = (rules) => ({
    spec: { behavior: { scaleUp: rules, scaleDown: { stabilizationWindowSeconds: 0, ...rules } } },
  });

  test.each([
    ['with no behavior it at most doubles', 5, 5000, { spec: { behavior: undefined } }, 10, 'ScaleUpLimit'],
    ['or goes to 4', 1, 5000, { spec: { behavior: undefined } }, 4, 'ScaleUpLimit'],
    ['the maximum holds', 5, 5000, { spec: { maxReplicas: 7 } }, 7, 'TooManyReplicas'],
    ['the minimum holds', 5, 0, { spec: { minReplicas: 2 } }, 2, 'TooFewReplicas'],
    ['Max takes the greater step up', 9, 5000, ruled({ policies }), 14, 'ScaleUpLimit'],
    ['and down', 9, 0, ruled({ policies }), 4, 'ScaleDownLimit'],
    ['Min takes the lesser step up', 9, 5000, ruled({ policies, selectPolicy: 'Min' }), 11, 'ScaleUpLimit'],
    ['and down', 9, 0, ruled({ policies, selectPolicy: 'Min' }), 7, 'ScaleDownLimit'],
    ['Disabled takes none', 9, 0, ruled({ selectPolicy: 'Disabled' }), 9, 'ScaleDownLimit'],
    [
      'a tolerance is for its own direction',
      10,
      520,
      { spec: { behavior: { scaleUp: { tolerance: '10m' } } } },
      11,
      'DesiredWithinRange',
    ],
    [
      'and not for the other',
      10,
      520,
      { spec: { behavior: { scaleDown: { tolerance: '10m' } } } },
      10,
      'DesiredWithinRange',
    ],
  ])('%s', (_, replicas, usage, options, expected, ScalingLimited) => {
    expect(decided(replicas, pods(replicas, usage), options)).toMatchObject({
      replicas: expected,
      reasons: { ScalingLimited },
    });
  });

  test('a change made within the period uses up its allowance', () => {
    const history = withRescale(historyFor(undefined, 'uid', 8, NOW), { from: 8, to: 9, reason: '' }, NOW, 60_000);
    const after = (seconds) =>
      decided(9, pods(9, 5000), { ...ruled({ policies: [policies[0]] }), history, now: NOW + seconds * 1000 }).replicas;
    expect([after(59), after(60)]).toEqual([10, 11]);
  });

  test('a rise waits for its own window, and goes to the least that was asked for in it', () => {
    const options = ruled({ stabilizationWindowSeconds: 60 });
    const first = decided(2, pods(2, 1000), options);
    const second = decided(2, pods(2, 1500), { ...options, history: first.history, now: NOW + 60_000 });
    expect([first.replicas, first.reasons.AbleToScale, second.replicas]).toEqual([2, 'ScaleUpStabilized', 4]);
  });

  test('a count outside the bounds is corrected with no metric, and 0 is left alone', () => {
    const spec = { minReplicas: 2, maxReplicas: 5 };
    expect([9, 1, 0].map((replicas) => decided(replicas, [], { spec }).replicas)).toEqual([5, 2, 0]);
    expect(decided(0, [], { spec }).reasons.ScalingActive).toBe('ScalingDisabled');
  });

  test('for any load, it keeps its bounds, and never goes below what its window or an unread cluster forbids', () => {
    const passes = fc.array(fc.record({ load: fc.integer({ min: 0, max: 30 }), isUnread: fc.boolean() }), {
      minLength: 1,
      maxLength: 40,
    });
    const spec = {
      minReplicas: 2,
      maxReplicas: 20,
      behavior: { scaleDown: { stabilizationWindowSeconds: 60, tolerance: '0' } },
      metrics: [queue({ averageValue: '1' })],
    };
    fc.assert(
      fc.property(passes, (all) => {
        let state = { replicas: 10 };
        for (const [index, { load, isUnread }] of all.entries()) {
          const unread = new Map(isUnread ? [['b', 'down']] : []);
          const next = decided(state.replicas, pods(state.replicas), {
            spec,
            unread,
            value: load * 1000,
            history: state.history,
            now: NOW + index * 15_000,
          });
          const recent = all.slice(Math.max(0, index - 4), index + 1).map((one) => one.load);
          const floor = isUnread ? state.replicas : Math.min(state.replicas, Math.max(2, ...recent));
          expect(next.replicas).toBeGreaterThanOrEqual(floor);
          expect(next.replicas).toBeLessThanOrEqual(20);
          expect(next.history.proposals.length).toBeLessThanOrEqual(6);
          state = next;
        }
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});
