// What a Work was rendered for, and what it says of its copy.
import { own } from '@flotilla/base/json';
import { conditionOf, generationOf } from '@flotilla/kube';
import type { Binding } from '../binding/index.ts';
import { SHARE_ANNOTATION, type Work } from './kind.ts';

/** The generation of its binding that a Work was rendered for. */
export const BINDING_GENERATION = 'flotilla.dev/binding-generation';
/** On a Work that is to last until its copy and that copy's pods have really gone. */
export const AWAIT_EXIT = 'flotilla.dev/await-exit';

/** On the Work of a Job that is to leave its cluster. What the Job has done must be known before the rest goes elsewhere. */
export const STOP_JOB = 'flotilla.dev/stop-job';

export const isToStop = ({ metadata }: Work): boolean => own(metadata.annotations, STOP_JOB) !== undefined;

export const isRenderedFor = (work: Work, binding: Binding): boolean =>
  own(work.metadata.annotations, BINDING_GENERATION) === String(generationOf(binding));

export function isApplied(work: Work): boolean {
  const applied = conditionOf(work, 'Applied');
  return applied?.status === 'True' && applied.observedGeneration === generationOf(work);
}

export const reportIn = (work: Work | undefined) => work?.status?.manifestStatuses?.[0];

/** Its cluster's share of the workload, if that is any. */
export const shareIn = ({ metadata }: Work): number | undefined =>
  Number(own(metadata.annotations, SHARE_ANNOTATION)) || undefined;
