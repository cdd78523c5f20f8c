// Replicas for which their cluster has found no node.
import { exactTimestamp, timestamp } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import {
  type Binding,
  EvictionReason,
  isDivisible,
  isPlaced,
  type TargetCluster,
  withTemplateOf,
} from '@flotilla/kinds/binding';
import { isUp } from '@flotilla/kinds/cluster';
import { heedsRoom, strategyOf } from '@flotilla/kinds/placement';
import { isApplied } from '@flotilla/kinds/work';
import { normalEvent } from '@flotilla/kube';
import { countsOf } from '@flotilla/rules/status';
import { sum } from '../decision/candidates.ts';
import { decideWithinQuota } from '../quotas/decide.ts';
import { withDecision } from '../record.ts';
import type { Finding, MoveContext, Wait } from './context.ts';
import { withDisplacements } from './handover.ts';

/** After a change of shares, a member's report of its pods is out of date for up to this long. */
const SETTLING_MS = 30_000;

/** How many of a share are overdue, never counting one that is ready, and when more will be. */
function stuckOn({ name, replicas = 0 }: TargetCluster, binding: Binding, context: MoveContext) {
  const {
    now,
    works,
    clusterNamed,
    settings: { unschedulableThreshold: threshold },
  } = context;
  const work = works.get(name);
  const unready = replicas - (countsOf(work).ready ?? 0);
  const reports =
    work && isApplied(work) && isUp(clusterNamed(name)) && unready > 0 ? (work.status?.unschedulable ?? []) : [];
  const settledAt = (Date.parse(binding.status?.lastScheduledTime ?? '') || 0) + Math.min(threshold, SETTLING_MS);
  const groups = reports.map(({ since, replicas }) => ({
    replicas,
    dueAt: Math.max(Date.parse(since) + threshold, settledAt),
  }));
  const overdue = sum(groups, (group) => (group.dueAt <= now ? group.replicas : 0));
  const nextAt = Math.min(...groups.map(({ dueAt }) => (dueAt > now ? dueAt : Infinity)));
  return { name, overdue: Math.max(Math.min(overdue, unready), 0), nextAt };
}

type Stuck = ReturnType<typeof stuckOn>;

/** The binding less its stuck replicas, or less only this many of them. */
function relieved(binding: Binding, stuck: readonly Stuck[], most: number, now: number): Binding {
  let left = most;
  const shares = (binding.spec.clusters ?? []).map(({ name, replicas = 0 }) => {
    const taken = Math.min(stuck.find((one) => one.name === name)?.overdue ?? 0, left);
    left -= taken;
    return { name, replicas: replicas - taken };
  });
  const emptied = shares
    .filter(({ replicas }) => replicas === 0)
    .map(({ name }) => ({
      cluster: name,
      reason: EvictionReason.unschedulable,
      since: exactTimestamp(now),
      failed: true,
    }));
  const clusters = shares.filter(({ replicas }) => replicas > 0);
  return withDisplacements({ ...binding, spec: { ...binding.spec, clusters } }, emptied);
}

export function unschedulableReplicas(binding: Binding, context: MoveContext): Finding {
  const { now, state } = context;
  const { placement = {}, clusters = [] } = binding.spec;
  const isMovable = isDivisible(binding) && heedsRoom(strategyOf(placement)) && isPlaced(binding);
  const all = isMovable ? clusters.map((target) => stuckOn(target, binding, context)) : [];
  const stuck = all.filter(({ overdue }) => overdue > 0);
  const waits = all
    .filter(({ nextAt }) => nextAt < Infinity)
    .map(({ name, nextAt }): Wait => {
      const message = `Replicas on ${name} have found no node, which is tolerated until ${timestamp(nextAt)}`;
      return { reason: 'Tolerated', message, until: nextAt };
    });
  if (stuck.length === 0) return { waits };

  const cause = `replicas on ${stuck.map(({ name }) => name).join(', ')} have found no node`;
  const full = all.filter(({ overdue, nextAt }) => overdue > 0 || nextAt < Infinity).map(({ name }) => name);
  const attempt = (most: number) => {
    const from = relieved(binding, stuck, most, now);
    return { from, decision: decideWithinQuota(binding, from, state, { full, handoverFrom: from }) };
  };
  const whole = attempt(Infinity);
  const room = sum(whole.decision.ranked(), (candidate) => candidate.room);
  const { from, decision } = whole.decision.reason === 'Success' || room === 0 ? whole : attempt(room);
  if (decision.reason !== 'Success' || jsonEqual(decision.clusters, clusters)) {
    return { waits: [{ reason: 'NoReplacement', message: `${cause}, and no other cluster has room` }, ...waits] };
  }
  const moved = withDecision(binding, from, decision, now);
  const events = withTemplateOf(binding).map((about) =>
    normalEvent(about, 'DescheduleBindingSucceed', `Moved, since ${cause}`),
  );
  return { move: { cause, binding: moved, events }, waits };
}
