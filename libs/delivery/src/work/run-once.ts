// A copy that has run to completion is not created again when it is cleaned up.
import { own } from '@flotilla/base/json';
import { type ManifestStatus, Mark } from '@flotilla/kinds/work';
import { type KubeObject, uidOf } from '@flotilla/kube';
import { hasFinished, runsToCompletion } from '@flotilla/rules/copies';
import { isJob } from '@flotilla/rules/status';
import { isOurs } from './copy.ts';
import { ApplyError } from './errors.ts';
import type { ApplyResult, Delivery, WorkManifest } from './target.ts';

const templateUidOf = ({ metadata }: KubeObject) => own(metadata.annotations, Mark.templateUid);

export const runOf = (copy: KubeObject): ManifestStatus['run'] =>
  runsToCompletion(copy) ? { templateUid: templateUidOf(copy), finished: hasFinished(copy) || undefined } : undefined;

/** A create that reaches the member late can start a Job again, once its first copy has finished or may have. */
export function isSecondRun({ recorded, work, controlPlane }: WorkManifest, copy: KubeObject): boolean {
  const { run, delivered } = recorded ?? {};
  if (!(run?.finished ?? run?.goneUnseen) || !isJob(copy) || hasFinished(copy)) return false;
  return uidOf(copy) !== delivered?.uid && templateUidOf(copy) === run.templateUid && isOurs(copy, work, controlPlane);
}

/** A second run says nothing of how the first has ended, so it is never reported. */
export const unlessSecondRun = (item: WorkManifest, copy: KubeObject | undefined): KubeObject | undefined =>
  copy && !isSecondRun(item, copy) ? copy : undefined;

/** For a copy that has gone, or is going as `live`. Nothing if it may be created again. */
export function finishedRun(
  { member, manifest, recorded, delivered }: Delivery,
  live?: KubeObject,
): ApplyResult | undefined {
  const uid = recorded?.delivered?.uid;
  if (!uid || !runsToCompletion(manifest)) return undefined;
  const { templateUid = templateUidOf(manifest), finished } = recorded.run ?? {};
  // Other kinds take an edit as a wish to run again.
  if (isJob(manifest) ? templateUid !== templateUidOf(manifest) : !delivered) return undefined;
  const last = live ?? member.removedRuns.get(uid);
  if (last ? hasFinished(last) : finished) return { copy: last, delivered: recorded.delivered };
  if (last || !isJob(manifest)) return undefined;
  throw new ApplyError('JobOutcomeUnknown', 'the Job was removed from the member unseen, and may have finished');
}
