import { type Binding, sizeIn } from '../binding/index.ts';
import { chargeOf } from './charge.ts';
import { limitsOf } from './keys.ts';
import type { FederatedResourceQuota } from './kind.ts';

/**
 * `spec` with its new size only proposed, if the scheduler must judge that together with new shares. Such are replicas that
 * are larger, and those that are smaller but more: on the old shares, these would leave the workload with less than it had.
 */
export function proposing(
  stored: Binding,
  spec: Binding['spec'],
  quotas: readonly FederatedResourceQuota[],
): Binding['spec'] | undefined {
  if (quotas.length === 0) return undefined;
  const [was, is] = [chargeOf(stored), chargeOf({ ...stored, spec })];
  const hasMoreReplicas = (spec.replicas ?? 0) > (stored.spec.replicas ?? 0);
  const needsJudging = quotas.flatMap(limitsOf).some(({ resource }) => {
    const change = (is.get(resource) ?? 0n) - (was.get(resource) ?? 0n);
    return change > 0n || (change < 0n && hasMoreReplicas);
  });
  return needsJudging ? { ...spec, ...sizeIn(stored.spec), pendingResize: sizeIn(spec) } : undefined;
}
