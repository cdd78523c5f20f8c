// A decision that keeps to the namespace's quotas.
import { type Binding, isDivided, resized, type TargetCluster } from '@flotilla/kinds/binding';
import { heldSharesOf, sizeOf } from '@flotilla/kinds/quota';
import { decide, type Decision } from '../decision/decide.ts';
import type { FleetState } from '../decision/fleet-state.ts';
import type { MoveConstraints } from '../decision/problem.ts';
import { withHandovers } from '../moves/handover.ts';
import { excessOf } from './excess.ts';
import { withGrowthCharged } from './growth.ts';

/** As many copies as are held, and none larger. A chosen cluster that has none takes the share of one that is left. */
function trimmed(chosen: readonly TargetCluster[], held: readonly TargetCluster[], { spec }: Binding): TargetCluster[] {
  const shareIn = (shares: readonly TargetCluster[] | undefined, name: string) =>
    shares?.find((one) => one.name === name);
  const freed = held.filter(({ name }) => !shareIn(chosen, name));
  // Those that it is on already come first, so that a replacement stays where it is.
  const successors = [true, false].flatMap((isOn) =>
    chosen.filter(({ name }) => !shareIn(held, name) && Boolean(shareIn(spec.clusters, name)) === isOn),
  );
  return chosen.flatMap((target) => {
    const share = shareIn(held, target.name) ?? freed[successors.indexOf(target)];
    const replicas = Math.min(target.replicas ?? 0, share?.replicas ?? 0) || undefined;
    return share ? [{ ...target, replicas }] : [];
  });
}

/** Where it goes with no more than it is charged for already. That is how a workload that may not grow still fails over. */
function decideAtHeldSize(
  held: readonly TargetCluster[],
  draft: Binding,
  decideFor: (binding: Binding) => Decision,
): Decision {
  const size = sizeOf(draft, held);
  const { replicas = 0 } = draft.spec;
  const isCut = isDivided(draft) && replicas > size;
  const decision = decideFor(isCut ? { ...draft, spec: { ...draft.spec, replicas: size } } : draft);
  if (sizeOf(draft, decision.clusters) <= size) return decision;
  return { ...decision, clusters: trimmed(decision.clusters, held, draft) };
}

/** `draft` is the binding to decide, and `stored` what the decision will replace. Growth is granted whole or not at all. */
export function decideWithinQuota(
  stored: Binding | undefined,
  draft: Binding,
  state: FleetState,
  constraints?: MoveConstraints,
): Decision {
  const decideFor = (binding: Binding) => decide(binding, state, constraints);
  const quotas = state.quotasOver?.(draft);
  if (!quotas) return decideFor(resized(draft));
  const judged = (binding: Binding): Decision => {
    const decision = decideFor(binding);
    const placed = { ...binding, spec: { ...binding.spec, clusters: decision.clusters } };
    const charged = withHandovers(binding, withGrowthCharged(stored, placed, decision), decision);
    const quotaExceeded = excessOf(stored, charged, quotas);
    return quotaExceeded ? { ...decision, quotaExceeded } : { ...decision, isGranted: true };
  };

  const wanted = judged(resized(draft));
  const { quotaExceeded } = wanted;
  if (!quotaExceeded) return wanted;
  const held = stored ? heldSharesOf(stored) : [];
  if (held.length === 0) return { ...wanted, clusters: [] };
  // The replicas that it has may still grow in number.
  const unresized = draft.spec.pendingResize && judged(draft);
  return { ...(unresized?.isGranted ? unresized : decideAtHeldSize(held, draft, decideFor)), quotaExceeded };
}
