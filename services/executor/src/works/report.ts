// What is said of a delivery: on the Work's status, and in events.
import {
  clusterOf,
  conditionOf,
  type ConditionUpdate,
  generationOf,
  type KubeObject,
  manifestsOf,
  Mark,
  messageOf,
  type Notice,
  notice,
  own,
  warning,
  withMetadata,
  type Work,
} from '@flotilla/model';
import type { Receipt } from './delivery.ts';

const MOST_FIELDS_NAMED = 10;

export function conditionsOf(work: Work, errors: readonly unknown[]): ConditionUpdate[] {
  const says = (type: string, isTrue: boolean, reason: string, message: string): ConditionUpdate => ({
    type,
    status: isTrue ? 'True' : 'False',
    reason,
    message,
    observedGeneration: generationOf(work),
  });
  if (work.spec.suspendDispatching) {
    return [says('Dispatching', false, 'SuspendDispatching', 'Work dispatching is in a suspended state.')];
  }
  const total = manifestsOf(work).length;
  const failure = `Failed to apply all manifests (${total - errors.length}/${total}): ${errors.map(messageOf).join('; ')}`;
  return [
    says('Dispatching', true, 'Dispatching', 'Work is being dispatched to member clusters.'),
    errors.length > 0
      ? says('Applied', false, 'AppliedFailed', failure)
      : says('Applied', true, 'AppliedSuccessful', 'Manifest has been successfully applied'),
  ];
}

/** The Work, and the templates that its manifests were rendered from. */
const subjectsOf = (work: Work): KubeObject[] => [
  work,
  ...manifestsOf(work).flatMap((manifest) => {
    const uid = own(manifest.metadata.annotations, Mark.templateUid);
    return uid ? [withMetadata(manifest, { uid })] : [];
  }),
];

export const failureNotices = (work: Work, error: unknown): Notice[] =>
  subjectsOf(work).map((about) => warning(about, 'SyncFailed', `On ${clusterOf(work)}: ${messageOf(error)}`));

/** It names fields and never their values, which may be secret. */
export function writeNotices(work: Work, { wrote }: Receipt): Notice[] {
  if (!wrote) return [];
  const cluster = clusterOf(work);
  if (wrote === 'manifest') {
    return subjectsOf(work).map((about) => notice(about, 'SyncSucceed', `Applied to ${cluster}`));
  }
  const { repaired } = wrote;
  const more = repaired.length > MOST_FIELDS_NAMED ? ` and ${repaired.length - MOST_FIELDS_NAMED} more` : '';
  const message =
    repaired.length > 0
      ? `Changed on ${cluster}, and put back: ${repaired.slice(0, MOST_FIELDS_NAMED).join(', ')}${more}`
      : `Deleted on ${cluster}, and created again`;
  return subjectsOf(work).map((about) => warning(about, 'DriftRepaired', message));
}

export function suspensionNotices(work: Work): Notice[] {
  const isSuspended = work.spec.suspendDispatching === true;
  const wasSuspended = conditionOf(work, 'Dispatching')?.status === 'False';
  const message = isSuspended ? 'Dispatching is suspended' : 'Dispatching has resumed';
  return isSuspended === wasSuspended ? [] : [notice(work, 'WorkDispatching', message)];
}
