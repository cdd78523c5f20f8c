// What a binding counts for under its namespace's quotas. Requests go by their own names, and limits by `limits.NAME`.
import { isTerminating } from '@flotilla/kube';
import { type Amounts, maxAmounts, parseAmounts, sumAmounts, UNIT } from '@flotilla/kube/resources';
import { type Binding, isComposite, type ReplicaRequirements, shareOf, type TargetCluster } from '../binding/index.ts';

const NOTHING: Amounts = new Map();

const times = (amounts: Amounts, count: number): Amounts =>
  new Map([...amounts].flatMap(([name, amount]) => (count > 0 && amount > 0n ? [[name, amount * BigInt(count)]] : [])));

export function chargeOfReplicas(replicas: number, requirements: ReplicaRequirements | undefined): Amounts {
  const limits = [...parseAmounts(requirements?.resourceLimits)].map(
    ([name, amount]) => [`limits.${name}`, amount] as const,
  );
  return times(new Map([...parseAmounts(requirements?.resourceRequest), ...limits, ['pods', UNIT]]), replicas);
}

/** How many replicas, or sets of components, these shares come to. */
export const sizeOf = (binding: Binding, shares: readonly TargetCluster[] = []): number =>
  shares.reduce((sum, share) => sum + shareOf(binding, share), 0);

/**
 * The shares that it is charged for. Until an eviction ends they are those from before it, if they were larger, so
 * that no other workload can take what the replacement needs.
 */
export const heldSharesOf = (binding: Binding): readonly TargetCluster[] =>
  (binding.spec.gracefulEvictionTasks ?? []).reduce<readonly TargetCluster[]>(
    (most, { previous }) =>
      previous && sizeOf(binding, previous.clusters) > sizeOf(binding, most) ? previous.clusters : most,
    binding.spec.clusters ?? [],
  );

/** For so many replicas, or sets of components. */
export function chargeOfSize(binding: Binding, size: number): Amounts {
  const { components = [], replicaRequirements } = binding.spec;
  if (isComposite(binding)) {
    return sumAmounts(components.map((one) => chargeOfReplicas(size * (one.replicas ?? 0), one.replicaRequirements)));
  }
  // Until a rollout is complete, any replica may be of the revision before it.
  const [latest, proved] = [chargeOfReplicas(size, replicaRequirements), binding.status?.provedRequirements];
  return proved ? maxAmounts([latest, chargeOfReplicas(size, proved)]) : latest;
}

export function chargeOf(binding: Binding | undefined): Amounts {
  if (!binding || isTerminating(binding) || binding.status?.job?.outcome) return NOTHING;
  const planned = chargeOfSize(binding, sizeOf(binding, heldSharesOf(binding)));
  const extra = binding.status?.extraCharge;
  return extra ? sumAmounts([planned, times(parseAmounts(extra), 1)]) : planned;
}
