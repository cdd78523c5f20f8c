// What is said of a delivery: on the Work's status, and in events.
import { FlotillaError, messageOf } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { ALREADY_ON_MEMBER, clusterOf, manifestsOf, Mark, type Work } from '@flotilla/kinds/work';
import {
  conditionOf,
  type ConditionUpdate,
  generationOf,
  type KubeEvent,
  type KubeObject,
  normalEvent,
  warningEvent,
  withMetadata,
} from '@flotilla/kube';
import { AlreadyOnMember, type ApplyResult } from './apply.ts';

const MOST_FIELDS_NAMED = 10;

export function conditionsOf(work: Work, errors: readonly unknown[]): ConditionUpdate[] {
  const condition = (type: string, isTrue: boolean, reason: string, message: string): ConditionUpdate => ({
    type,
    status: isTrue ? 'True' : 'False',
    reason,
    message,
    observedGeneration: generationOf(work),
  });
  if (work.spec.suspendDispatching) {
    return [condition('Dispatching', false, 'SuspendDispatching', 'Work dispatching is in a suspended state.')];
  }
  const total = manifestsOf(work).length;
  const failure = `Failed to apply all manifests (${total - errors.length}/${total}): ${errors.map(messageOf).join('; ')}`;
  return [
    condition('Dispatching', true, 'Dispatching', 'Work is being dispatched to member clusters.'),
    errors.length > 0
      ? condition('Applied', false, 'AppliedFailed', failure)
      : condition('Applied', true, 'AppliedSuccessful', 'Manifest has been successfully applied'),
  ];
}

export function applyErrorOf(error: unknown): { reason: string; message: string } {
  const code = error instanceof FlotillaError ? error.code : 'InternalError';
  return { reason: error instanceof AlreadyOnMember ? ALREADY_ON_MEMBER : code, message: messageOf(error) };
}

/** The Work, and the templates that its manifests were rendered from. */
const subjectsOf = (work: Work): KubeObject[] => [
  work,
  ...manifestsOf(work).flatMap((manifest) => {
    const uid = own(manifest.metadata.annotations, Mark.templateUid);
    return uid ? [withMetadata(manifest, { uid })] : [];
  }),
];

export const failureEvents = (work: Work, error: unknown): KubeEvent[] =>
  subjectsOf(work).map((about) => warningEvent(about, 'SyncFailed', `On ${clusterOf(work)}: ${messageOf(error)}`));

/** It names fields and never their values, which may be secret. */
export function writeEvents(work: Work, { wrote }: ApplyResult): KubeEvent[] {
  if (!wrote) return [];
  const cluster = clusterOf(work);
  if (wrote === 'manifest') {
    return subjectsOf(work).map((about) => normalEvent(about, 'SyncSucceed', `Applied to ${cluster}`));
  }
  const { repaired } = wrote;
  const more = repaired.length > MOST_FIELDS_NAMED ? ` and ${repaired.length - MOST_FIELDS_NAMED} more` : '';
  const message =
    repaired.length > 0
      ? `Changed on ${cluster}, and put back: ${repaired.slice(0, MOST_FIELDS_NAMED).join(', ')}${more}`
      : `Deleted on ${cluster}, and created again`;
  return subjectsOf(work).map((about) => warningEvent(about, 'DriftRepaired', message));
}

export function suspensionEvents(work: Work): KubeEvent[] {
  const isSuspended = work.spec.suspendDispatching === true;
  const wasSuspended = conditionOf(work, 'Dispatching')?.status === 'False';
  const message = isSuspended ? 'Dispatching is suspended' : 'Dispatching has resumed';
  return isSuspended === wasSuspended ? [] : [normalEvent(work, 'WorkDispatching', message)];
}
