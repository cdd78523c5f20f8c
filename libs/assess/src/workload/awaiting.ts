import type { Fleet } from './inputs.ts';
import type { Reason, Step } from './reasons.ts';

/** A step that is still to come is a fault only if its service is not running. */
export const awaiting = (step: Step, { servicesDown }: Fleet): Reason =>
  servicesDown.includes(step.service)
    ? { state: 'Blocked', code: 'ServiceDown', step }
    : { state: 'Progressing', code: 'InProgress', step };
