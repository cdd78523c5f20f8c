// A workload's state from what is stored, cheap enough to have for all. An explanation goes further.
import { own } from '@flotilla/base/json';
import {
  awaitsDecision,
  type Binding,
  destinationsOf,
  EVICTING,
  isSuspendedOn,
  NEEDS_ATTENTION,
  originOf,
  whyNotScheduled,
} from '@flotilla/kinds/binding';
import { AWAITING_EDIT, NOT_PROPAGATED } from '@flotilla/kinds/template';
import { conditionOf, identityOf, isConditionTrue, type KubeObject } from '@flotilla/kube';
import { countsIn, hasOldReplicas } from '@flotilla/rules/status';
import { blocked, type Finding, healthy, notPropagated, progressing, unhealthy } from '../explain/explanation.ts';
import { shortfallOf } from '../explain/placement-findings.ts';
import { listed } from '../explain/words.ts';
import type { Records } from './records.ts';

/** What the detector has noted on a template that it holds back. */
export function notedStandingOf({ metadata: { annotations } }: KubeObject): Finding | undefined {
  const fault = own(annotations, NOT_PROPAGATED);
  if (fault) return blocked(/^Interpret/.test(fault) ? 'InterpreterFailed' : 'PolicyNotReady', fault);
  return own(annotations, AWAITING_EDIT)
    ? blocked('LazyPolicy', 'its policy takes effect at its next edit')
    : undefined;
}

/** `down` are those of its clusters that are not Ready. */
function assess(binding: Binding, down: readonly string[]): Finding {
  const { spec, status } = binding;
  const [scheduled, applied, evicting] = ['Scheduled', 'FullyApplied', EVICTING].map((type) =>
    conditionOf(binding, type),
  );
  const [reports, rollout] = [status?.aggregatedStatus ?? [], status?.rollout];
  const healthIn = ({ health, status }: (typeof reports)[number]) =>
    health === 'Healthy' && hasOldReplicas(countsIn(spec.resource, status)) ? 'Unhealthy' : health;
  const where = (health: string) =>
    listed(reports.filter((one) => healthIn(one) === health).map(({ clusterName }) => clusterName));
  const refused = reports.find(({ appliedMessage, clusterName }) => appliedMessage && !down.includes(clusterName));
  // A suspended cluster keeps its copy through a move, and so goes on reporting.
  const suspended = [...new Set([...destinationsOf(binding), ...reports.map(({ clusterName }) => clusterName)])].filter(
    (name) => isSuspendedOn(binding, name),
  );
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
  if (down.length > 0) return blocked('ClusterNotReady', `nothing reaches ${listed(down)}, which is not Ready`);
  if (suspended.length > 0) return blocked('DispatchingSuspended', `dispatching to ${listed(suspended)} is suspended`);
  if (originOf(binding) === 'released' && !spec.requiredBy) {
    return notPropagated('Released', 'no policy selects it any more');
  }
  if (where('Unhealthy')) return unhealthy('NotHealthy', `it is not healthy on ${where('Unhealthy')}`);
  if (rollout && rollout.phase !== 'Complete') return progressing(`Rollout${rollout.phase}`, rollout.message);
  if (evicting?.status === 'True') return progressing(evicting.reason, evicting.message);
  if (!isConditionTrue(binding, 'FullyApplied') && (spec.clusters ?? spec.requiredBy)) {
    return progressing('InProgress', 'it is being sent');
  }
  if (where('Unknown')) return progressing('HealthUnknown', `nothing is known of it on ${where('Unknown')}`);
  return healthy('Healthy', where('Healthy') ? `it is healthy on ${where('Healthy')}` : 'it has no replicas');
}

/** What follows from a binding alone. One in the cache never changes, so this is worked out once. */
const known = new WeakMap<Binding, { identity: string; destinations: readonly string[]; standing: Finding }>();

export function standingOf(binding: Binding, { clusters, notedTemplates }: Records): Finding {
  let digest = known.get(binding);
  if (!digest) {
    digest = {
      identity: identityOf(binding.spec.resource),
      destinations: destinationsOf(binding),
      standing: assess(binding, []),
    };
    known.set(binding, digest);
  }
  const [noted] = notedTemplates.get(digest.identity);
  const down = digest.destinations.filter((name) => !isConditionTrue(clusters.get(name) ?? {}, 'Ready'));
  return (noted && notedStandingOf(noted)) ?? (down.length > 0 ? assess(binding, down) : digest.standing);
}
