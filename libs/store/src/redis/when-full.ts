// Which transactions may take Redis beyond its maxmemory. A deletion frees memory only at the end of a chain of writes:
// marks, finalizers, reports from members and agents' Leases.
import { stringifyJson } from '@flotilla/base/json';
import { isTerminating } from '@flotilla/kube';
import { ABSENT, isWrite, type Step } from '../contract.ts';

const deletes = (step: Step) => step.action === 'delete' || (step.action === 'put' && isTerminating(step.value));

const grows = (step: Step) =>
  step.action === 'put' && (!step.previous || stringifyJson(step.value).length > stringifyJson(step.previous).length);

/** A user may delete and shrink. A service may also update, and create only together with a deletion. */
export function isAllowedWhenFull(steps: readonly Step[]): boolean {
  const writes = steps.filter(isWrite);
  if (writes.some(({ isByUser }) => isByUser)) return writes.every((step) => deletes(step) || !grows(step));
  return writes.some(deletes) || writes.every(({ expected }) => expected !== ABSENT);
}
