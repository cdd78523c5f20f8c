// What is recorded of a rollout: on the binding, and in events.
import {
  type Binding,
  type ReplicaRequirements,
  type RolloutStatus,
  Steering,
  withTemplateOf,
} from '@flotilla/kinds/binding';
import type { RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import { type KubeEvent, normalEvent, warningEvent, withoutMarks } from '@flotilla/kube';
import { latestOf, type Past } from './history.ts';
import type { Progress } from './progress.ts';

export function statusOf(policy: RolloutPolicy, past: Past, progress: Progress): RolloutStatus {
  const { number, template } = latestOf(past);
  return {
    ...progress,
    policy: policy.metadata.name,
    revision: number,
    templateGeneration: template.value.metadata.generation,
    overridesUndone: past.undone && true,
    history: past.revisions.map(({ number: revision, createdAt, cause, completed }) => ({
      revision,
      createdAt,
      cause,
      completed,
    })),
  };
}

/** What people said of one revision is dropped with it. A pause lasts for as long as there is a policy. */
export function withRollout(
  binding: Binding,
  rollout: RolloutStatus | undefined,
  provedRequirements?: ReplicaRequirements,
): Binding {
  const before = binding.status?.rollout;
  if (!before && !rollout) return binding;
  const spent = Object.values(Steering).filter((key) => !rollout || key !== Steering.paused);
  const steered = before?.revision === rollout?.revision ? binding : withoutMarks(binding, spent);
  return { ...steered, status: { ...binding.status, rollout, provedRequirements } };
}

export function eventsOf(binding: Binding, { phase, revision, message }: RolloutStatus): KubeEvent[] {
  const before = binding.status?.rollout;
  if (!before || (before.phase === phase && before.revision === revision)) return [];
  const eventOf = phase === 'Halted' ? warningEvent : normalEvent;
  return withTemplateOf(binding).map((about) => eventOf(about, `Rollout${phase}`, `Revision ${revision}: ${message}`));
}
