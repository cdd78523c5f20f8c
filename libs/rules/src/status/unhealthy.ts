// Why a copy is not healthy, as far as its report says.
import { listAt, stringAt } from '@flotilla/base/json';
import { reportIn, type Work } from '@flotilla/kinds/work';
import type { StandardFault } from './standard.ts';

export type UnhealthyCause =
  | { readonly code: 'PodsUnschedulable'; readonly pods: number }
  /** Its kind has no health rule, and no condition has a message. */
  | { readonly code: 'StandardFault'; readonly fault: StandardFault }
  /** In the words of the member's controller. */
  | { readonly code: 'FailingCondition'; readonly message: string };

/** The types of condition that are bad when true. Any other is bad when it is not. */
const NEGATIVE_POLARITY = /Fail|Error|Stalled|Reconciling/;

const isFailing = (condition: unknown) =>
  NEGATIVE_POLARITY.test(stringAt(condition, 'type') ?? '') === (stringAt(condition, 'status') === 'True');

export function whyUnhealthy(work: Work): UnhealthyCause | undefined {
  const pods = (work.status?.unschedulable ?? []).reduce((sum, { replicas }) => sum + replicas, 0);
  if (pods > 0) return { code: 'PodsUnschedulable', pods };
  const { status, standardFault: fault } = reportIn(work) ?? {};
  // Its conditions are then of an earlier time.
  if (fault === 'NotObserved' || fault === 'Terminating') return { code: 'StandardFault', fault };
  const deciding = fault === 'NotReady' ? 'Ready' : fault;
  const message = listAt(status, 'conditions')
    .filter((condition) => !deciding || stringAt(condition, 'type') === deciding)
    .filter(isFailing)
    .map((condition) => stringAt(condition, 'message') ?? stringAt(condition, 'reason'))
    .findLast(Boolean);
  return message ? { code: 'FailingCondition', message } : fault && { code: 'StandardFault', fault };
}
