// Findings about what is not a workload: a policy, or a service that clusters share.
import { compareStates, type State } from '@flotilla/assess';
import type { PolicyExplanation } from './explanation.ts';

export type Finding = PolicyExplanation['findings'][number];

const findingIn =
  (state: State) =>
  (reason: string, message: string, advice?: string): Finding => ({ reason, state, message, advice });

export const blocked = findingIn('Blocked');
export const notPropagated = findingIn('NotPropagated');
export const progressing = findingIn('Progressing');
export const healthy = findingIn('Healthy');

/** The most severe comes first, and gives the state. */
export function bySeverity(found: readonly Finding[]): { state: State; findings: Finding[] } {
  const findings = found.toSorted((a, b) => compareStates(a.state, b.state));
  return { state: findings[0]?.state ?? 'Healthy', findings };
}
