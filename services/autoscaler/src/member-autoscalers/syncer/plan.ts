import { bindingKindOf } from '@flotilla/kinds/binding';
import { normalEvent } from '@flotilla/kube';
import { type CopyCount, memberReplicasOf, type ScaledWorkload, scaleOf } from '@flotilla/rules/status';
import type { Effect } from '@flotilla/runtime';
import { specUnchanged } from '@flotilla/store';
import { refusalOf, replicasOf, scaleTo } from '../../scale.ts';

const MAX_CLUSTERS_NAMED = 10;

function describeCounts(copies: readonly CopyCount[]): string {
  const named = copies.slice(0, MAX_CLUSTERS_NAMED).map(({ cluster, replicas }) => `${cluster}: ${replicas}`);
  return named.join(', ') + (copies.length > named.length ? `, and ${copies.length - named.length} more` : '');
}

/** Nothing unless the template is to follow its copies, and differs from them. */
export function planSync(workload: ScaledWorkload, now: number): Effect[] {
  const { kind, template, binding } = workload;
  const target = { kind, template, scale: scaleOf(kind) };
  const members = memberReplicasOf(workload);
  if (!members || members.obstacle || members.replicas === replicasOf(target)) return [];
  // A custom kind's schema may bound one object's replicas, and the sum can be beyond that.
  if (refusalOf(target, members.replicas)) return [];
  const change = `Scaled from ${replicasOf(target)} to ${members.replicas}`;
  return [
    scaleTo(target, members.replicas, now),
    specUnchanged(bindingKindOf(binding.metadata), binding),
    normalEvent(template, 'ReplicasSynced', `${change}, to follow its copies (${describeCounts(members.copies)})`),
  ];
}
