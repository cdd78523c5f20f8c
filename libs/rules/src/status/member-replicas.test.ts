import { RETAIN_REPLICAS } from '@flotilla/kinds/template';
import { SHARE_ANNOTATION } from '@flotilla/kinds/work';
import { expect, test } from 'vitest';
import { memberReplicasOf } from './member-replicas.ts';

const SHARE = 3;
const poolOf = (size, labels) => ({ kind: 'Pool', metadata: { name: 'pool', labels }, spec: { size } });
const scaledTo = (replicas) => ({ scaledByMember: true, scaledTo: replicas });

const ownerOfSize = (operation) => ({ operation, fieldsV1: { 'f:spec': { 'f:size': {} } } });

const workOn = (cluster, manifest, report) => ({
  metadata: { namespace: `karmada-es-${cluster}`, generation: 1, annotations: { [SHARE_ANNOTATION]: String(SHARE) } },
  spec: { workload: { manifests: [manifest] } },
  status: { conditions: [{ type: 'Applied', status: 'True', observedGeneration: 1 }], manifestStatuses: [report] },
});

/** Of a custom kind with six replicas on a and b, each of which has an autoscaler. */
function outcomeOf(onA, onB, change = () => undefined) {
  const clusters = ['a', 'b'].map((name) => ({ name, replicas: SHARE }));
  const placement = { replicaScheduling: { replicaSchedulingType: 'Divided' } };
  const workload = {
    kind: { scale: { specReplicas: ['spec', 'size'] } },
    template: poolOf(6, { [RETAIN_REPLICAS]: 'true' }),
    binding: {
      metadata: { generation: 2, annotations: { 'flotilla.dev/origin': 'policy' } },
      spec: { replicas: 6, clusters, placement },
      status: { schedulerObservedGeneration: 2 },
    },
    works: [workOn('a', poolOf(SHARE), onA), workOn('b', poolOf(SHARE), onB)],
    hpaWorks: clusters.map(({ name }) => workOn(name, { spec: { maxReplicas: 10 } }, {})),
    isUp: () => true,
  };
  change(workload);
  const outcome = memberReplicasOf(workload);
  return outcome?.obstacle
    ? [outcome.obstacle.cause, ...(outcome.obstacle.clusters ?? [])].join(' ')
    : outcome?.replicas;
}

test.each([
  ['a copy that has its share', scaledTo(5), {}, 8],
  ['surge pods', { ...scaledTo(5), status: { replicas: 7 } }, { status: { replicas: 4 } }, 8],
  ['a copy at 0', scaledTo(0), scaledTo(4), 4],
  ['fewer replicas than clusters', scaledTo(0), scaledTo(1), 2],
  ['every copy at 0', scaledTo(0), scaledTo(0), 2],
  ['an agent that gives no count', scaledTo(5), { scaledByMember: true }, 'NotReported b'],
  ['a stale report', scaledTo(5), { stale: {} }, 'NotReported b'],
  ['a deleted copy', scaledTo(5), { drifted: { deleted: true } }, 'NotReported b'],
  ['more than the maximum', scaledTo(11), {}, 'AboveMaximum a'],
])('%s', (_, onA, onB, expected) => expect(outcomeOf(onA, onB)).toBe(expected));

test.each([
  ['no label', ({ template }) => delete template.metadata.labels, undefined],
  ['a template at 0', ({ template }) => (template.spec.size = 0), undefined],
  ['Duplicated', ({ binding }) => (binding.spec.placement = {}), undefined],
  [
    'replicas that a tool applies',
    ({ template }) => (template.metadata.managedFields = [ownerOfSize('Apply')]),
    'Applied',
  ],
  ['replicas that were only edited', ({ template }) => (template.metadata.managedFields = [ownerOfSize('Update')]), 8],
  ['an edit that the binding lacks', ({ template }) => (template.spec.size = 9), 'NotPlaced'],
  ['an edit that is not decided', ({ binding }) => binding.metadata.generation++, 'NotPlaced'],
  ['a start that is refused', ({ binding }) => (binding.spec.clusters = [{ name: 'a' }]), 'NotPlaced'],
  ['a share that is not rendered', ({ binding }) => binding.spec.clusters[0].replicas++, 'NotReported a'],
  ['a Work that is not applied', ({ works }) => works[1].metadata.generation++, 'NotReported b'],
  ['a suspended Work', ({ works }) => (works[1].spec.suspendDispatching = true), 'NotReported b'],
  ['a missing Work', ({ works }) => works.pop(), 'NotReported b'],
  ['an autoscaler that is not applied', ({ hpaWorks }) => hpaWorks[1].metadata.generation++, 'NoAutoscaler b'],
])('%s', (_, change, expected) => expect(outcomeOf(scaledTo(5), {}, change)).toBe(expected));

test('a sum is never more than a template can hold', () => {
  const most = 2 ** 31 - 1;
  expect(outcomeOf(scaledTo(most), scaledTo(most), (workload) => (workload.hpaWorks = []))).toBe(most);
});
