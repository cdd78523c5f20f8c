import { listAt, mapValues, objectAt, stringAt } from '@flotilla/base/json';
import { type Amounts, maxAmounts, parseQuantity, sumAmounts } from './quantity.ts';

const amountsAt = (root: unknown, ...path: string[]): Amounts =>
  new Map(Object.entries(mapValues(objectAt(root, ...path) ?? {}, (quantity) => parseQuantity(String(quantity)))));

/** A limit stands in for a missing request. */
const containerRequests = (container: unknown): Amounts =>
  new Map([...amountsAt(container, 'resources', 'limits'), ...amountsAt(container, 'resources', 'requests')]);

/** What one pod needs from a node, as the Kubernetes scheduler counts it. */
export function podRequests(podSpec: unknown): Amounts {
  let sidecars: Amounts = new Map();
  const initPeaks = listAt(podSpec, 'initContainers').map((container) => {
    const running = sumAmounts([sidecars, containerRequests(container)]);
    if (stringAt(container, 'restartPolicy') === 'Always') sidecars = running;
    return running;
  });
  const steady = sumAmounts([sidecars, ...listAt(podSpec, 'containers').map(containerRequests)]);
  const needed = new Map([
    ...amountsAt(podSpec, 'resources', 'limits'),
    ...maxAmounts([steady, ...initPeaks]),
    ...amountsAt(podSpec, 'resources', 'requests'),
  ]);
  return new Map([...sumAmounts([needed, amountsAt(podSpec, 'overhead')])].filter(([, amount]) => amount > 0n));
}
