// How a workload's load is shared by its pods.
import { listAt, stringAt } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { formatAmounts, type Amounts, sumAmounts, UNIT } from '@flotilla/kube/resources';
import type { Load } from './load.ts';
import { workloadOf } from './pods.ts';

export interface Sample {
  readonly pod: KubeObject;
  /** As PodMetrics has them. There are none unless the load gives cpu or memory. */
  readonly containers: readonly { readonly name: string; readonly usage: Record<string, string> }[];
  /** Of all its containers. */
  readonly usage: Amounts;
  readonly custom: Amounts;
}

export const isResourceMetric = (metric: string): boolean => metric === 'cpu' || metric === 'memory';

/** Memory comes in whole bytes. */
const shareOf = (totals: readonly (readonly [string, bigint])[], parts: number): Amounts =>
  new Map(
    totals.map(([metric, total]) => {
      const step = metric === 'memory' ? UNIT : 1n;
      return [metric, (total / BigInt(parts) / step) * step];
    }),
  );

export function samplesOf(load: Load, pods: readonly KubeObject[]): Sample[] {
  return [...new Set(pods.map(workloadOf))].flatMap((workload) => {
    const copies = pods.filter((pod) => workloadOf(pod) === workload);
    const totals = load.pods.filter((one) => one.workload === workload).map((one) => [one.metric, one.amount] as const);
    const resources = totals.filter(([metric]) => isResourceMetric(metric));
    const others = totals.filter(([metric]) => !isResourceMetric(metric));
    return copies.map((pod) => {
      const names = listAt(pod, 'spec', 'containers').map((container) => stringAt(container, 'name') ?? '');
      const shares = (resources.length > 0 ? names : []).map((name) => ({
        name,
        usage: shareOf(resources, copies.length * names.length),
      }));
      return {
        pod,
        containers: shares.map(({ name, usage }) => ({ name, usage: formatAmounts(usage) })),
        usage: sumAmounts(shares.map(({ usage }) => usage)),
        custom: shareOf(others, copies.length),
      };
    });
  });
}
