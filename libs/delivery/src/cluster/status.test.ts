import { conditionOf } from '@flotilla/kube';
import { expect, test } from 'vitest';
import { nodeFacts, podFacts, summarize } from './capacity.ts';
import { withProbe } from './readiness.ts';
import { withSurvey } from './status.ts';

const [up, down] = [{ result: 'healthy' }, { result: 'unreachable', cause: 'connection refused' }];
const known = { metadata: { name: 'a' }, spec: {}, status: { kubernetesVersion: 'v1.34.0' } };

/** Ready after each probe, taken ten seconds apart. */
function readiness(cluster, probes) {
  const letters = probes.map((probe, index) => {
    cluster = JSON.parse(JSON.stringify(withProbe(cluster, probe, index * 10_000)));
    return conditionOf(cluster, 'Ready').status[0];
  });
  return { cluster, history: letters.join('') };
}

test('a probe that was dated by a clock that was ahead does not hold Ready up', () => {
  const datedAhead = withProbe(readiness(known, [down]).cluster, up, 3_600_000);
  expect(readiness(datedAhead, [up, up, up, up]).history).toBe('FFFT');
});

test('Ready follows the probes after 30 unbroken seconds, and the taint follows Ready', () => {
  expect(readiness(known, [up, down, down, down, up, down, down, down]).history).toBe('TTTTTTTT');
  const { cluster, history } = readiness(known, [up, down, down, down, down]);
  expect(history).toBe('TTTTF');
  expect(cluster.spec.taints).toEqual([{ key: 'cluster.karmada.io/not-ready', effect: 'NoSchedule' }]);
  expect(conditionOf(cluster, 'Responding').message).toBe('connection refused');

  const recovered = readiness(known, [down, up, up, up, up]);
  expect([recovered.history, recovered.cluster.spec.taints]).toEqual(['FFFFT', undefined]);
});

test('the time for which a hung member was silent counts towards the threshold', () => {
  const hung = { ...down, silentMs: 10_000 };
  expect(readiness(known, [up, hung, hung, hung]).history).toBe('TTTF');
});

test('a silent agent makes Ready Unknown after the grace period, and each health taint replaces the other', () => {
  const silent = { result: 'silent', cause: 'no word from its agent' };
  const { cluster, history } = readiness(known, [up, silent, silent, silent, silent, silent]);
  expect(history).toBe('TTTTTU');
  expect(cluster.spec.taints).toEqual([{ key: 'cluster.karmada.io/unreachable', effect: 'NoSchedule' }]);
  expect(withProbe(cluster, down, 100_000).spec.taints).toEqual([
    { key: 'cluster.karmada.io/not-ready', effect: 'NoSchedule' },
  ]);
});

test('a cluster that has never answered is Ready as soon as it does', () => {
  expect(readiness({ ...known, status: undefined }, [down, up]).history).toBe('FT');
});

test('room leaves out nodes that take no pods, and what runs on them', () => {
  const node = (name, status, spec) =>
    nodeFacts({
      metadata: { name },
      spec,
      status: { allocatable: { cpu: '8', pods: '10' }, conditions: [{ type: 'Ready', status }] },
    });
  const pod = (nodeName) =>
    podFacts({ spec: { nodeName, containers: [{ resources: { requests: { cpu: '100m' } } }] } });
  const nodes = [node('good', 'True'), node('cordoned', 'True', { unschedulable: true }), node('dead', 'Unknown')];
  expect(summarize(nodes, [pod('good'), pod('good'), pod('cordoned'), pod(undefined)])).toEqual({
    nodeRoom: {
      pools: [{ labels: { 'metadata.name': 'good' }, nodes: [{ count: 1, free: { cpu: '7800m', pods: '8' } }] }],
    },
    nodeSummary: { totalNum: 3, readyNum: 2 },
    resourceSummary: {
      allocatable: { cpu: '8', pods: '10' },
      allocated: { cpu: '200m', pods: '2' },
      allocating: { cpu: '100m', pods: '1' },
    },
  });
});

test('a part of a survey that fails keeps its last good value, and says why', () => {
  const metrics = { groupVersion: 'metrics.k8s.io/v1', resources: [{ name: 'pods', kind: 'PodMetrics' }] };
  const status = { ...known.status, apiEnablements: [metrics], nodeSummary: { totalNum: 1 } };
  const survey = { apiEnablements: [{ groupVersion: metrics.groupVersion }], capacityFault: 'forbidden' };
  const surveyed = withSurvey({ ...known, status }, survey, 0);
  expect(surveyed.status).toMatchObject(status);
  expect(surveyed.status.conditions.map(({ reason, message }) => [reason, message])).toEqual([
    ['Partial', 'no answer for metrics.k8s.io/v1'],
    ['CollectionFailed', 'forbidden'],
  ]);
});
