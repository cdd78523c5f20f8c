// The columns of a table from the cache. A pod or a node on a member has more to show than a template of one.
import { listAt, numberAt, objectAt, own, stringAt, valueAt } from '@flotilla/base/json';
import { SOURCE_ANNOTATION } from '@flotilla/kinds/resource-registry';
import { groupKindOf, isTerminating, type KubeObject } from '@flotilla/kube';
import { column, type Column, type Kind, wide } from '@flotilla/kube/kind';
import { columnsOf } from '@flotilla/kube-server';

const NONE = '<none>';
const CLUSTER: Column = { name: 'Cluster', cell: ({ metadata }) => own(metadata.annotations, SOURCE_ANNOTATION) };

const containersOf = (pod: KubeObject) => listAt(pod, 'status', 'containerStatuses');
const troubleOf = (container: unknown) =>
  stringAt(container, 'state', 'waiting', 'reason') ?? stringAt(container, 'state', 'terminated', 'reason');

function podStatus(pod: KubeObject): string {
  const phase = stringAt(pod, 'status', 'phase') ?? 'Pending';
  if (isTerminating(pod) && phase !== 'Succeeded' && phase !== 'Failed') return 'Terminating';
  const inits = listAt(pod, 'status', 'initContainerStatuses');
  const index = inits.findIndex((one) => troubleOf(one) !== 'Completed' && valueAt(one, 'started') !== true);
  if (index >= 0 && phase !== 'Running' && phase !== 'Succeeded') {
    const trouble = troubleOf(inits[index]);
    return `Init:${trouble && trouble !== 'PodInitializing' ? trouble : `${index}/${inits.length}`}`;
  }
  const troubles = containersOf(pod).map(troubleOf);
  const trouble = troubles.find((one) => one !== undefined && (one !== 'Completed' || phase === 'Succeeded'));
  return trouble ?? stringAt(pod, 'status', 'reason') ?? phase;
}

function nodeStatus(node: KubeObject): string {
  const ready = listAt(node, 'status', 'conditions').find((one) => stringAt(one, 'type') === 'Ready');
  const state = !ready ? 'Unknown' : stringAt(ready, 'status') === 'True' ? 'Ready' : 'NotReady';
  return valueAt(node, 'spec', 'unschedulable') === true ? `${state},SchedulingDisabled` : state;
}

const rolesOf = (node: KubeObject) =>
  Object.keys(objectAt(node, 'metadata', 'labels') ?? {}).flatMap(
    (key) => /^node-role\.kubernetes\.io\/(.+)/.exec(key)?.[1] ?? [],
  );

const MEMBER_COLUMNS: Readonly<Record<string, readonly Column[]>> = {
  'Pod.': [
    {
      name: 'Ready',
      cell: (pod) =>
        `${containersOf(pod).filter((one) => valueAt(one, 'ready') === true).length}/${listAt(pod, 'spec', 'containers').length}`,
    },
    { name: 'Status', cell: podStatus },
    {
      name: 'Restarts',
      cell: (pod) => containersOf(pod).reduce((sum: number, one) => sum + (numberAt(one, 'restartCount') ?? 0), 0),
    },
    wide(column('IP', 'status.podIP', NONE)),
    wide(column('Node', 'spec.nodeName', NONE)),
  ],
  'Node.': [
    { name: 'Status', cell: nodeStatus },
    { name: 'Roles', cell: (node) => rolesOf(node).join(',') || NONE },
    column('Version', 'status.nodeInfo.kubeletVersion'),
    wide(column('Internal-IP', 'status.addresses[?(@.type=="InternalIP")].address', NONE)),
  ],
  // It would seem to have no data.
  'Secret.': [column('Type', 'type')],
};

/** All those after the name. */
export const cacheColumnsOf = (kind: Kind): Column[] => [
  CLUSTER,
  ...columnsOf({ kind: { ...kind, columns: own(MEMBER_COLUMNS, groupKindOf(kind)) ?? kind.columns } }),
];
