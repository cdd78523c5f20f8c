// A workload's state from its binding alone, cheap enough to have for all. An explanation goes further.
import {
  awaitsDecision,
  type Binding,
  conditionOf,
  EVICTING,
  isConditionTrue,
  NEEDS_ATTENTION,
  originOf,
  whyNotScheduled,
} from '@flotilla/model';
import { listed } from '../explain/delivery-findings.ts';
import { blocked, type Finding, healthy, notPropagated, progressing, unhealthy } from '../explain/explanation.ts';
import { shortfallOf } from '../explain/placement-findings.ts';

const known = new WeakMap<Binding, Finding>();

function assess(binding: Binding): Finding {
  const { spec, status } = binding;
  const [scheduled, applied, evicting] = ['Scheduled', 'FullyApplied', EVICTING].map((type) =>
    conditionOf(binding, type),
  );
  const [reports, rollout] = [status?.aggregatedStatus ?? [], status?.rollout];
  const where = (health: string) =>
    listed(reports.filter((one) => one.health === health).map(({ clusterName }) => clusterName));
  const refused = reports.find(({ appliedMessage }) => appliedMessage);
  const ignored = spec.placement && !spec.clusters && whyNotScheduled(binding);

  if (ignored) return blocked('NotScheduled', ignored);
  if (awaitsDecision(binding)) return progressing('InProgress', 'it is being placed');
  if (scheduled?.status === 'False') return blocked(scheduled.reason, shortfallOf(binding, scheduled.message));
  if (evicting && NEEDS_ATTENTION.includes(evicting.reason)) return blocked(evicting.reason, evicting.message);
  if (applied && ['RenderFailed', 'DeliveredByAnother'].includes(applied.reason)) {
    return blocked(applied.reason, applied.message);
  }
  if (applied?.reason === 'TemplateNotFound') return notPropagated('NotFound', applied.message);
  if (refused) return blocked('RefusedByMember', `${refused.clusterName}: ${refused.appliedMessage ?? ''}`);
  if (rollout && ['Halted', 'Paused', 'AwaitingApproval'].includes(rollout.phase)) {
    return blocked(`Rollout${rollout.phase}`, rollout.message);
  }
  if (spec.suspension?.dispatching ?? spec.suspension?.dispatchingOnClusters) {
    return blocked('DispatchingSuspended', 'dispatching is suspended');
  }
  if (originOf(binding) === 'released' && !spec.requiredBy) {
    return notPropagated('Released', 'no policy selects it any more');
  }
  if (where('Unhealthy')) return unhealthy('NotHealthy', `it is not healthy on ${where('Unhealthy')}`);
  if (rollout && rollout.phase !== 'Complete') return progressing(`Rollout${rollout.phase}`, rollout.message);
  if (evicting?.status === 'True') return progressing(evicting.reason, evicting.message);
  if (!isConditionTrue(binding, 'FullyApplied') && (spec.clusters ?? spec.requiredBy)) {
    return progressing('InProgress', 'it is being sent');
  }
  if (where('Unknown')) return unhealthy('HealthUnknown', `nothing is known of it on ${where('Unknown')}`);
  return healthy('Healthy', where('Healthy') ? `it is healthy on ${where('Healthy')}` : 'it has no replicas');
}

export function standingOf(binding: Binding): Finding {
  const standing = known.get(binding) ?? assess(binding);
  known.set(binding, standing);
  return standing;
}
