import { listAt, mapValues, objectAt, stringAt } from '@flotilla/base/json';
import { type Amounts, maxAmounts, parseQuantity, sumAmounts } from './quantity.ts';

const amountsAt = (root: unknown, ...path: string[]): Amounts =>
  new Map(Object.entries(mapValues(objectAt(root, ...path) ?? {}, (quantity) => parseQuantity(String(quantity)))));

/** A limit stands in for a missing request. */
const containerRequests = (container: unknown): Amounts =>
  new Map([...amountsAt(container, 'resources', 'limits'), ...amountsAt(container, 'resources', 'requests')]);

/** The most that a pod's containers come to at any one time. */
function peakOf(podSpec: unknown, amountsOf: (container: unknown) => Amounts): Amounts {
  let sidecars: Amounts = new Map();
  const initPeaks = listAt(podSpec, 'initContainers').map((container) => {
    const running = sumAmounts([sidecars, amountsOf(container)]);
    if (stringAt(container, 'restartPolicy') === 'Always') sidecars = running;
    return running;
  });
  const steady = sumAmounts([sidecars, ...listAt(podSpec, 'containers').map(amountsOf)]);
  return maxAmounts([steady, ...initPeaks]);
}

function totalOf(podSpec: unknown, requestsOf: (container: unknown) => Amounts): Amounts {
  const needed = new Map([
    ...amountsAt(podSpec, 'resources', 'limits'),
    ...peakOf(podSpec, requestsOf),
    ...amountsAt(podSpec, 'resources', 'requests'),
  ]);
  return new Map([...sumAmounts([needed, amountsAt(podSpec, 'overhead')])].filter(([, amount]) => amount > 0n));
}

/** What one pod needs from a node, as the Kubernetes scheduler counts it. */
export const podRequests = (podSpec: unknown): Amounts => totalOf(podSpec, containerRequests);

/** One pod's limits, as a ResourceQuota counts them. Overhead is added only to a resource that has a limit. */
export function podLimits(podSpec: unknown): Amounts {
  const limitsOf = (owner: unknown) => amountsAt(owner, 'resources', 'limits');
  const overhead = amountsAt(podSpec, 'overhead');
  return new Map(
    [...new Map([...peakOf(podSpec, limitsOf), ...limitsOf(podSpec)])]
      .filter(([, amount]) => amount > 0n)
      .map(([resource, amount]) => [resource, amount + (overhead.get(resource) ?? 0n)]),
  );
}

const isResizeInfeasible = (pod: unknown) =>
  // The field is where Kubernetes before 1.33 says it.
  stringAt(pod, 'status', 'resize') === 'Infeasible' ||
  listAt(pod, 'status', 'conditions').some(
    (one) => stringAt(one, 'type') === 'PodResizePending' && stringAt(one, 'reason') === 'Infeasible',
  );

/** The same for a pod that exists. While it is resized, a container holds the larger of its sizes, unless the new one can never fit. */
export function runningPodRequests(pod: unknown): Amounts {
  const statuses = ['containerStatuses', 'initContainerStatuses'].flatMap((field) => listAt(pod, 'status', field));
  return totalOf(objectAt(pod, 'spec'), (container) => {
    const status = statuses.find((one) => stringAt(one, 'name') === stringAt(container, 'name'));
    const held = maxAmounts([amountsAt(status, 'resources', 'requests'), amountsAt(status, 'allocatedResources')]);
    const wanted = containerRequests(container);
    return isResizeInfeasible(pod) ? new Map([...wanted, ...held]) : maxAmounts([wanted, held]);
  });
}
