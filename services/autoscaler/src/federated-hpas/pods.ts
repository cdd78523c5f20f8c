// The pods of one namespace on one member.
import { groupBy } from '@flotilla/base';
import { listAt, objectAt, own, stringAt } from '@flotilla/base/json';
import { isTerminating, type KubeObject, type LabelSelector, matchesLabels } from '@flotilla/kube';
import type { ResourceList } from '@flotilla/kube/resources';
import type { Pod } from './decision/observation.ts';

const requestsIn = (holder: unknown) => objectAt(holder, 'resources', 'requests') as ResourceList | undefined;

export function reducePod(pod: KubeObject): Pod {
  const sidecars = listAt(pod, 'spec', 'initContainers').filter((one) => stringAt(one, 'restartPolicy') === 'Always');
  const ready = listAt(pod, 'status', 'conditions').find((one) => stringAt(one, 'type') === 'Ready');
  return {
    name: pod.metadata.name,
    labels: pod.metadata.labels,
    phase: stringAt(pod, 'status', 'phase'),
    isTerminating: isTerminating(pod),
    startedAt: Date.parse(stringAt(pod, 'status', 'startTime') ?? '') || undefined,
    readiness: ready
      ? {
          isReady: stringAt(ready, 'status') === 'True',
          since: Date.parse(stringAt(ready, 'lastTransitionTime') ?? ''),
        }
      : undefined,
    containers: [...listAt(pod, 'spec', 'containers'), ...sidecars].map((container) => ({
      name: stringAt(container, 'name') ?? '',
      requests: requestsIn(container),
    })),
    requests: requestsIn(pod.spec),
  };
}

export type SelectPods = (selector: LabelSelector) => Pod[];

/** Looks pods up by a label, since a namespace may have a thousand autoscalers and many more pods. */
export function indexPods(pods: readonly Pod[]): SelectPods {
  const indexes = new Map<string, Map<string | undefined, Pod[]>>();
  function indexBy(key: string) {
    const index = groupBy(pods, ({ labels }) => own(labels, key));
    indexes.set(key, index);
    return index;
  }
  return (selector) => {
    const narrowest = (selector.matchExpressions ?? [])
      .filter(({ operator, values }) => operator === 'In' && values?.length === 1)
      .map(({ key, values }) => (indexes.get(key) ?? indexBy(key)).get(values?.[0]) ?? [])
      .reduce<readonly Pod[]>((a, b) => (b.length < a.length ? b : a), pods);
    return narrowest.filter(({ labels }) => matchesLabels(selector, labels));
  };
}
