import { newQuotaReport } from '@flotilla/kinds/quota-report';
import { expect, test } from 'vitest';
import { quotaDemandOf } from './quota-demand.ts';
import { QuotaHeadroom } from './quota-headroom.ts';

const headroomOf = (...quotas) =>
  QuotaHeadroom.of(
    newQuotaReport(
      'a',
      'shop',
      quotas.map((one) => ({ name: 'q', ...one })),
    ),
  );
const demandOf = (spec) => quotaDemandOf({ metadata: { namespace: 'shop' }, spec });
const replica = (replicaRequirements) => demandOf({ replicas: 1, replicaRequirements });
const scope = (scopeName, operator = 'Exists', ...values) => ({ scopeName, operator, values });

const web = replica({
  resourceRequest: { cpu: '200m', memory: '1Gi', 'example.com/gpu': '1' },
  resourceLimits: { cpu: '500m' },
});

test.each([
  [{ cpu: '1' }, {}, 5, 'cpu'],
  [{ cpu: '1' }, { cpu: '201m' }, 3, 'cpu'],
  [{ cpu: '1' }, { cpu: '3' }, 0, 'cpu'],
  [{ cpu: '2', 'requests.cpu': '1' }, {}, 5, 'requests.cpu'],
  [{ cpu: '1', 'requests.cpu': '2' }, {}, 5, 'cpu'],
  [{ cpu: '1', 'limits.cpu': '1' }, {}, 2, 'limits.cpu'],
  [{ 'requests.memory': '3Gi', pods: '9' }, {}, 3, 'requests.memory'],
  [{ pods: '9' }, { pods: '8' }, 1, 'pods'],
  [{ 'count/pods': '2' }, {}, 2, 'count/pods'],
  [{ 'requests.example.com/gpu': '4' }, {}, 4, 'requests.example.com/gpu'],
  [{ 'limits.memory': '0', 'hugepages-2Mi': '0' }, {}, Infinity, ''],
])('%j with %j used has room for %d, by %s', (hard, used, room, key) => {
  expect(headroomOf({ hard, used }).roomFor(web)).toMatchObject({ room, key });
});

const [high, burstable] = [{ priorityClassName: 'high' }, { resourceLimits: { memory: '1Gi' } }];

test.each([
  [[scope('BestEffort')], { resourceRequest: { 'example.com/gpu': '1' } }, true],
  [[scope('BestEffort')], burstable, false],
  [[scope('NotBestEffort'), scope('NotTerminating')], burstable, true],
  [[scope('NotBestEffort'), scope('Terminating')], burstable, false],
  [[scope('Terminating')], { quotaScopes: ['Terminating'] }, true],
  [[scope('NotTerminating')], { quotaScopes: ['Terminating'] }, false],
  [[scope('CrossNamespacePodAffinity')], { quotaScopes: ['CrossNamespacePodAffinity'] }, true],
  [[scope('CrossNamespacePodAffinity')], {}, false],
  [[scope('PriorityClass')], high, true],
  [[scope('PriorityClass')], {}, false],
  [[scope('PriorityClass', 'DoesNotExist')], {}, true],
  [[scope('PriorityClass', 'In', 'low')], high, false],
  [[scope('PriorityClass', 'NotIn', 'high')], high, false],
  [[scope('PriorityClass', 'NotIn', 'high')], {}, true],
  [[scope('VolumeAttributesClass', 'NotIn', 'fast')], {}, false],
  [[], { namespace: 'other' }, false],
])('scopes %j, for %j: %s', (scopes, requirements, applies) => {
  expect(headroomOf({ hard: { pods: '1' }, scopes }).roomFor(replica(requirements)).room).toBe(applies ? 1 : Infinity);
});

test('a set of components takes the sum of those in scope, and sets in flight count against any workload', () => {
  const component = (replicas, cpu, more) => ({ replicas, replicaRequirements: { resourceRequest: { cpu }, ...more } });
  const set = demandOf({ components: [component(1, '50m', high), component(2, '50m')] });
  const all = { name: 'all', hard: { cpu: '1' } };
  const urgent = { name: 'urgent', hard: { cpu: '200m' }, scopes: [scope('PriorityClass')] };

  expect(headroomOf(all, urgent).roomFor(set)).toEqual({ room: 4, name: 'urgent', key: 'cpu' });
  expect([0, 5, 6].map((units) => headroomOf(all).after(set, units).roomFor(set).room)).toEqual([6, 1, 0]);
  expect(headroomOf(all).after(set, 6).roomFor(web).room).toBe(0);
});
