import { jsonEqual } from '@flotilla/base/json';
import { awaitsSnapshot, type Binding, sizeIn } from '../binding/index.ts';
import { chargeOf } from './charge.ts';
import { limitsOf } from './keys.ts';
import type { FederatedResourceQuota } from './kind.ts';

/** While larger replicas wait, a later change of their number alone applies to those that run, and never the other way. */
function replicasMeanwhile({ replicas, pendingResize: earlier }: Binding['spec'], spec: Binding['spec']) {
  if (!earlier || !jsonEqual(earlier.replicaRequirements, spec.replicaRequirements)) return replicas;
  const [running = 0, before = 0, now = 0] = [replicas, earlier.replicas, spec.replicas];
  const follows = now < before ? now < running : now > before && now > running;
  return follows ? spec.replicas : replicas;
}

/**
 * `spec` with its new size only proposed, if the scheduler must judge that together with new shares. Such are replicas that
 * are larger, and those that are smaller but more: on the old shares, these would leave the workload with less than it had.
 * So is any growth of a kind whose copies take their number from the template, and not from their shares.
 */
export function proposing(
  stored: Binding,
  spec: Binding['spec'],
  quotas: readonly FederatedResourceQuota[],
  { ignoresShares = false } = {},
): Binding['spec'] | undefined {
  if (quotas.length === 0) return undefined;
  const [was, is] = [chargeOf(stored), chargeOf({ ...stored, spec })];
  const changes = quotas.flatMap(limitsOf).map(({ resource }) => (is.get(resource) ?? 0n) - (was.get(resource) ?? 0n));
  const isLarger = changes.some((change) => change > 0n);
  const hasMoreReplicas = (spec.replicas ?? 0) > (stored.spec.replicas ?? 0);
  const isSmallerButMore = hasMoreReplicas && changes.some((change) => change < 0n);
  // Once made, it is the scheduler's to admit, whatever has become of the shares.
  const isWaiting = jsonEqual(stored.spec.pendingResize, sizeIn(spec)) && !awaitsSnapshot(stored);
  if (!isLarger && !isSmallerButMore && !(hasMoreReplicas && ignoresShares) && !isWaiting) return undefined;
  const replicas = isLarger && !ignoresShares ? replicasMeanwhile(stored.spec, spec) : stored.spec.replicas;
  return { ...spec, ...sizeIn(stored.spec), replicas, pendingResize: sizeIn(spec) };
}
