import type { Figures } from '@flotilla/kinds/federated-hpa';
import { formatCanonically, MILLI } from '@flotilla/kube/resources';
import { isLive, type Observation } from './observation.ts';
import type { HpaSettings } from '../../settings.ts';

/** What one metric asks for, or why it cannot say. */
export type Proposal = { readonly replicas: number; readonly current: Figures } | { readonly fault: string };

export interface ProposalContext {
  /** The template's. */
  readonly replicas: number;
  /** Of a metric's figure over its target. */
  readonly isTolerated: (ratio: number) => boolean;
  readonly settings: HpaSettings;
  readonly now: number;
}

export const quantityOf = (thousandths: number): string => formatCanonically(BigInt(thousandths) * MILLI, 'decimal');

/**
 * The replicas that bring a metric to its target, if `pods` share the load. A copy may lack pods, because it is suspended
 * or its cluster refuses them, and it will get its part of any new count. So that never makes the count lower.
 */
export function replicasFor(
  { level, target, pods }: { readonly level: number; readonly target: number; readonly pods: number },
  { placedPods, unseenPods, podsPerReplica, ...observation }: Observation,
  { replicas }: ProposalContext,
): number {
  const forPods = (count: number) => Math.ceil((level * count) / (target * podsPerReplica));
  if (level > target) return Math.max(forPods(pods), Math.min(replicas, Math.round(placedPods / podsPerReplica)));
  return forPods(pods + Math.max(0, placedPods - unseenPods - observation.pods.filter(isLive).length));
}
