// Puts the assessor's reasons into words. A reason that has none does not compile.
import type { Reason, ReasonCode, WorkloadAssessment } from '@flotilla/assess';
import type { ObjectReference } from '@flotilla/kube';
import type { Explanation } from '../explanation.ts';
import { CLAIM_WORDING } from './claim.ts';
import { DELIVERY_WORDING } from './delivery.ts';
import { DIFFERENCE_WORDING } from './differences.ts';
import { JOB_WORDING } from './job.ts';
import { MEMBER_REPLICAS_WORDING } from './member-replicas.ts';
import { PLACEMENT_WORDING } from './placement.ts';
import { PROGRESS_WORDING } from './progress.ts';
import { TIMING_WORDING } from './timing.ts';
import type { ReasonWith, Wording, Words } from './wording.ts';

const WORDING: Wording = {
  ...PROGRESS_WORDING,
  ...CLAIM_WORDING,
  ...PLACEMENT_WORDING,
  ...TIMING_WORDING,
  ...DELIVERY_WORDING,
  ...DIFFERENCE_WORDING,
  ...MEMBER_REPLICAS_WORDING,
  ...JOB_WORDING,
};

const wordsFor = <Code extends ReasonCode>(code: Code, reason: ReasonWith<Code>, workload: ObjectReference): Words =>
  WORDING[code](reason, workload);

export function findingOf(reason: Reason, workload: ObjectReference): Explanation['findings'][number] {
  const { message, advice } = wordsFor(reason.code, reason, workload);
  return { reason: reason.code, state: reason.state, message, advice };
}

/** The first reason in one line, which names all the clusters that have a reason with its code. */
export function summaryOf({ state, reasons }: WorkloadAssessment, workload: ObjectReference) {
  const [first] = reasons;
  const clusters = reasons.flatMap((one) => (one.code === first.code && 'clusters' in one ? one.clusters : []));
  const merged = 'clusters' in first ? { ...first, clusters: [...new Set(clusters)] } : first;
  return { state, reason: first.code, message: wordsFor(first.code, merged, workload).summary };
}
