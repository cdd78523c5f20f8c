import type { Decision } from './decide.ts';
import { describeRejection } from './filters/filter.ts';

export interface Verdict {
  readonly name: string;
  readonly chosen: boolean;
  readonly replicas?: number;
  readonly reasons: string[];
  readonly rank?: number;
  readonly room?: number;
  readonly limitingQuota?: { readonly name: string; readonly key: string };
}

/** What became of each cluster of the fleet, and why. */
export function verdictsOf(decision: Decision): Verdict[] {
  const { reason, message, clusters, problem, rejections, ranked, selected, quotaExceeded } = decision;
  const candidates = new Map(ranked().map(({ name, room, quota }, index) => [name, { room, quota, rank: index + 1 }]));
  const targets = new Map(reason === 'Success' ? clusters.map((target) => [target.name, target]) : []);
  const selectedNames = new Set(selected.map(({ name }) => name));

  function reasonFor(name: string): string {
    if (reason !== 'Success') return message;
    if (targets.has(name)) return 'chosen';
    if (quotaExceeded) return `FederatedResourceQuota ${quotaExceeded.quota} has no room for more`;
    if (selectedNames.has(name)) return 'its share of the replicas is 0';
    if (problem.isIndivisible) return 'the replicas cannot be divided, and another cluster takes them all';
    if (problem.form === 'components' && candidates.get(name)?.room === 0) {
      return 'it has no room for one whole set of the components';
    }
    return problem.placement.spreadConstraints?.length
      ? 'left out by the spread constraints'
      : 'another tier of the affinity takes the workload';
  }

  return [...rejections()].map(([name, failed]) => {
    const candidate = candidates.get(name);
    if (!candidate) return { name, chosen: false, reasons: failed.map(describeRejection) };
    const room = Number.isFinite(candidate.room) ? candidate.room : undefined;
    return {
      name,
      chosen: targets.has(name),
      replicas: targets.get(name)?.replicas,
      reasons: [reasonFor(name)],
      rank: candidate.rank,
      room,
      limitingQuota: candidate.quota && { name: candidate.quota.name, key: candidate.quota.key },
    };
  });
}
