import {
  type Amounts,
  type ClusterStatus,
  formatAmounts,
  type KubeObject,
  listAt,
  objectAt,
  parseAmounts,
  podRequests,
  type ResourceList,
  stringAt,
  sumAmounts,
  UNIT,
  unlessEmpty,
  valueAt,
} from '@flotilla/model';

export interface NodeFacts {
  readonly name: string;
  readonly isReady: boolean;
  readonly isCordoned: boolean;
  readonly allocatable: ResourceList;
}

export interface PodFacts {
  readonly nodeName?: string;
  readonly requests: Amounts;
}

export const nodeFacts = (node: KubeObject): NodeFacts => ({
  name: node.metadata.name,
  isReady: listAt(node, 'status', 'conditions').some(
    (one) => stringAt(one, 'type') === 'Ready' && stringAt(one, 'status') === 'True',
  ),
  isCordoned: valueAt(node, 'spec', 'unschedulable') === true,
  allocatable: (objectAt(node, 'status', 'allocatable') ?? {}) as ResourceList,
});

export const UNFINISHED_PODS = 'status.phase!=Succeeded,status.phase!=Failed';

export const podFacts = (pod: KubeObject): PodFacts => ({
  nodeName: stringAt(pod, 'spec', 'nodeName'),
  requests: new Map([...podRequests(pod.spec), ['pods', UNIT]]),
});

/** Counts only the nodes that can take a new pod, and the pods that are on those or still waiting for one. */
export function summarize(
  nodes: readonly NodeFacts[],
  pods: readonly PodFacts[],
): Pick<ClusterStatus, 'nodeSummary' | 'resourceSummary'> {
  const usable = nodes.filter(({ isReady, isCordoned }) => isReady && !isCordoned);
  const usableNames = new Set<string | undefined>(usable.map(({ name }) => name));
  const requestsOf = (some: PodFacts[]) => unlessEmpty(formatAmounts(sumAmounts(some.map(({ requests }) => requests))));
  return {
    nodeSummary: { totalNum: nodes.length, readyNum: nodes.filter(({ isReady }) => isReady).length },
    resourceSummary: {
      allocatable: formatAmounts(sumAmounts(usable.map(({ allocatable }) => parseAmounts(allocatable)))),
      allocated: requestsOf(pods.filter(({ nodeName }) => usableNames.has(nodeName))),
      allocating: requestsOf(pods.filter(({ nodeName }) => !nodeName)),
    },
  };
}
