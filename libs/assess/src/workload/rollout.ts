// A revision that a RolloutPolicy has yet to send to every cluster.
import type { Binding } from '@flotilla/kinds/binding';
import type { Reason } from './reasons.ts';

export function rolloutReasons({ status }: Binding): Reason[] {
  if (!status?.rollout) return [];
  const { phase, revision, message, overridesUndone } = status.rollout;
  switch (phase) {
    case 'Complete':
      return overridesUndone ? [{ state: 'Healthy', code: 'OverridesUndone' }] : [];
    case 'Progressing':
    case 'Soaking':
      return [{ state: 'Progressing', code: `Rollout${phase}`, revision, message }];
    case 'Halted':
    case 'Paused':
    case 'AwaitingApproval':
      return [{ state: 'Blocked', code: `Rollout${phase}`, revision, message }];
  }
}
