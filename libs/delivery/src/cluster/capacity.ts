import { listAt, objectAt, stringAt, unlessEmpty, valueAt } from '@flotilla/base/json';
import {
  type Cluster,
  type ClusterStatus,
  countByGrade,
  MAX_POD_RANGES,
  NODE_NAME,
  type Taint,
} from '@flotilla/kinds/cluster';
import { type KubeObject, mergedRanges, type StringMap } from '@flotilla/kube';
import {
  type Amounts,
  formatAmounts,
  parseAmounts,
  type ResourceList,
  runningPodRequests,
  subtractAmounts,
  sumAmounts,
  UNIT,
} from '@flotilla/kube/resources';
import { nodeRoomOf } from './node-room.ts';

export interface NodeFacts {
  readonly name: string;
  readonly isReady: boolean;
  readonly isCordoned: boolean;
  readonly labels: StringMap;
  readonly taints: readonly Taint[];
  readonly allocatable: ResourceList;
  readonly podCIDRs?: readonly string[];
}

/** A pod for which its cluster's scheduler has found no node. */
export interface StuckPod {
  readonly namespace?: string;
  readonly labels?: StringMap;
  readonly since: string;
}

export interface PodFacts {
  readonly stuck?: StuckPod;
  readonly nodeName?: string;
  readonly requests: Amounts;
}

export const nodeFacts = (node: KubeObject): NodeFacts => ({
  name: node.metadata.name,
  isReady: listAt(node, 'status', 'conditions').some(
    (one) => stringAt(one, 'type') === 'Ready' && stringAt(one, 'status') === 'True',
  ),
  isCordoned: valueAt(node, 'spec', 'unschedulable') === true,
  labels: { ...node.metadata.labels, [NODE_NAME]: node.metadata.name },
  taints: (listAt(node, 'spec', 'taints') as Taint[]).map(({ key, value, effect }) => ({ key, value, effect })),
  allocatable: (objectAt(node, 'status', 'allocatable') ?? {}) as ResourceList,
  podCIDRs: listAt(node, 'spec', 'podCIDRs').filter((one) => typeof one === 'string'),
});

export const UNFINISHED_PODS = 'status.phase!=Succeeded,status.phase!=Failed';

function asStuck(pod: KubeObject): StuckPod | undefined {
  const scheduled = listAt(pod, 'status', 'conditions').find((one) => stringAt(one, 'type') === 'PodScheduled');
  const isStuck = stringAt(scheduled, 'status') === 'False' && stringAt(scheduled, 'reason') === 'Unschedulable';
  if (!isStuck) return undefined;
  const { namespace, labels, creationTimestamp = '', deletionTimestamp } = pod.metadata;
  const since = stringAt(scheduled, 'lastTransitionTime') ?? creationTimestamp;
  return deletionTimestamp ? undefined : { namespace, labels, since };
}

export const podFacts = (pod: KubeObject): PodFacts => ({
  stuck: asStuck(pod),
  nodeName: stringAt(pod, 'spec', 'nodeName'),
  requests: new Map([...runningPodRequests(pod), ['pods', UNIT]]),
});

/** Counts only the nodes that can take a new pod, and the pods that are on those or still waiting for one. */
export function summarize(
  nodes: readonly NodeFacts[],
  pods: readonly PodFacts[],
  models?: Cluster['spec']['resourceModels'],
): Pick<ClusterStatus, 'nodeSummary' | 'resourceSummary' | 'nodeRoom'> {
  const usable = nodes.filter(({ isReady, isCordoned }) => isReady && !isCordoned);
  const requestsOf = (some: PodFacts[]) => unlessEmpty(formatAmounts(sumAmounts(some.map(({ requests }) => requests))));
  const podsByNode = new Map(usable.map(({ name }) => [name, [] as Amounts[]]));
  for (const { nodeName = '', requests } of pods) podsByNode.get(nodeName)?.push(requests);
  const withFree = usable.map((node) => ({
    ...node,
    free: subtractAmounts(parseAmounts(node.allocatable), sumAmounts(podsByNode.get(node.name) ?? [])),
  }));
  const podRanges = mergedRanges(nodes.flatMap(({ podCIDRs = [] }) => podCIDRs)).slice(0, MAX_POD_RANGES);
  return {
    nodeRoom: nodeRoomOf(withFree),
    nodeSummary: {
      totalNum: nodes.length,
      readyNum: nodes.filter(({ isReady }) => isReady).length,
      podCIDRs: unlessEmpty(podRanges.map(({ cidr }) => cidr)),
    },
    resourceSummary: {
      allocatable: formatAmounts(sumAmounts(usable.map(({ allocatable }) => parseAmounts(allocatable)))),
      allocated: requestsOf(pods.filter(({ nodeName = '' }) => podsByNode.has(nodeName))),
      allocating: requestsOf(pods.filter(({ nodeName }) => !nodeName)),
      allocatableModelings:
        models &&
        countByGrade(
          models,
          withFree.map(({ free }) => free),
        ),
    },
  };
}
