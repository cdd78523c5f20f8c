// The way home, once a preferred cluster has been healthy for long enough.
import { timestamp } from '@flotilla/base';
import { type Binding, isPlaced, withTemplateOf } from '@flotilla/kinds/binding';
import { type Cluster, isUp } from '@flotilla/kinds/cluster';
import { failbackDelayOf } from '@flotilla/kinds/placement';
import { conditionOf, normalEvent } from '@flotilla/kube';
import { checksFor, passes } from '../decision/filters/index.ts';
import { problemOf } from '../decision/problem.ts';
import { profileOf, termInUse } from '../decision/profile.ts';
import { decideWithinQuota } from '../quotas/decide.ts';
import { withDecision } from '../record.ts';
import type { Finding, MoveContext, Wait } from './context.ts';
import { isExclusive } from './handover.ts';

const MIN_RETRY_MS = 1000;
const MAX_DOUBLINGS = 10;

/** Any change of its taints, and any probe that failed, starts the clock again. */
function steadySince(cluster: Cluster | undefined): number {
  if (!cluster || !isUp(cluster)) return Infinity;
  const times = ['Ready', 'Responding'].map((type) => conditionOf(cluster, type)?.lastTransitionTime);
  return Math.max(...[...times, cluster.status?.observedTaints?.since].map((time) => Date.parse(time ?? '') || 0));
}

/** The clusters that it is not on, and that it was moved off or that its placement puts ahead of those it is on. */
function preferredClusters(binding: Binding, { state }: MoveContext): string[] {
  const problem = problemOf(binding, state, { avoided: [] });
  const [{ members }, { profile, held, displacedFrom }, inUse] = [state.fleet, problem, termInUse(binding)];
  const tierOf = (index: number) => profile.tiers[inUse]?.[index] ?? 0;
  const lastTier = Math.max(...members.map(({ name, index }) => (held.has(name) ? tierOf(index) : 0)));
  const checksByTerm = profile.tiers.map((_, term) => checksFor(problem, term));
  return members
    .filter((member) => {
      const { name, index } = member;
      if (held.has(name) || profile.taints[index]?.expiry) return false;
      const isAhead = tierOf(index) < lastTier || displacedFrom.some(({ cluster }) => cluster === name);
      return checksByTerm.slice(0, inUse + Number(isAhead)).some((checks) => passes(member, checks));
    })
    .map(({ name }) => name);
}

/** Where the workload itself has failed, each failure doubles the wait. Under `Directly` a try is an outage, so none is made. */
function returnTime(name: string, binding: Binding, delay: number, { clusterNamed }: MoveContext): number {
  const { displacedFrom, failures = 1 } = binding.status ?? {};
  const { since = '', failed } = displacedFrom?.find(({ cluster }) => cluster === name) ?? {};
  if (failed && isExclusive(binding)) return Infinity;
  const wait = failed ? Math.max(delay, MIN_RETRY_MS) * 2 ** Math.min(failures - 1, MAX_DOUBLINGS) : delay;
  return Math.max(steadySince(clusterNamed(name)) + delay, (Date.parse(since) || 0) + wait);
}

export function failback(binding: Binding, context: MoveContext): Finding {
  const { now, state } = context;
  const delay = failbackDelayOf(binding);
  const isOnTheMove = binding.spec.gracefulEvictionTasks?.some((task) => !task.suppressDeletion);
  if (delay === undefined || isOnTheMove || !isPlaced(binding)) return { waits: [] };

  const dueAt = (name: string) => returnTime(name, binding, delay, context);
  const preferred = preferredClusters(binding, context);
  const waits = preferred
    .filter((name) => dueAt(name) > now && dueAt(name) < Infinity)
    .map((name): Wait => {
      const message = `It returns to ${name} at ${timestamp(dueAt(name))}, if that stays healthy`;
      return { reason: 'AwaitingFailback', message, until: dueAt(name) };
    });
  const due = preferred.filter((name) => dueAt(name) <= now);
  if (due.length === 0) return { waits };

  const { taints } = profileOf(binding, state.fleet);
  const unsteady = state.fleet.members.filter(({ name, index }) => taints[index]?.expiry ?? dueAt(name) > now);
  const decision = decideWithinQuota(binding, binding, state, {
    isFresh: true,
    avoided: unsteady.map(({ name }) => name),
  });
  const regained = due.filter(
    (name) => decision.reason === 'Success' && decision.clusters.some((one) => one.name === name),
  );
  if (regained.length === 0) {
    const message = `It is due to return to ${due.join(', ')}, but a quota has no room for that`;
    return { waits: decision.quotaExceeded ? [{ reason: 'AwaitingFailback', message }, ...waits] : waits };
  }
  const cause = `it is due to return to ${regained.join(', ')}`;
  const events = withTemplateOf(binding).map((about) =>
    normalEvent(about, 'FailbackStarted', `Returning to ${regained.join(', ')}`),
  );
  return { move: { cause, canWait: true, binding: withDecision(binding, binding, decision, now), events }, waits };
}
