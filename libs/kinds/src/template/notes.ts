import { type KubeObject, withMetadata, withoutMarks } from '@flotilla/kube';
import { withoutMarkerLabels } from './retain-replicas.ts';

/** On a template that a policy selects: why it, or its latest edit, goes nowhere. */
export const NOT_PROPAGATED = 'flotilla.dev/not-propagated';
/** Beside that note, its cause as one word. Version 0.1.0 did not write it. */
export const NOT_PROPAGATED_REASON = 'flotilla.dev/not-propagated-reason';
export type NotPropagatedReason = 'PolicyNotReady' | 'InterpreterFailed';
/** On a template whose Lazy policy has something to apply: a digest of the template as it was when the wait began. */
export const AWAITING_EDIT = 'flotilla.dev/awaiting-edit';

export const withoutNotes = (template: KubeObject): KubeObject =>
  withoutMarks(template, [NOT_PROPAGATED, NOT_PROPAGATED_REASON, AWAITING_EDIT]);

/**
 * The part of a template that is delivered. A change to the rest starts nothing. The marker's labels are left out, since
 * delivery leaves a copy's replicas to its autoscaler anyway, and with the label it could not stop that copy.
 */
export const contentOf = (template: KubeObject): KubeObject =>
  withMetadata(
    { ...withoutNotes(withoutMarkerLabels(template)), status: undefined },
    {
      resourceVersion: undefined,
      managedFields: undefined,
      finalizers: undefined,
      ownerReferences: undefined,
      deletionTimestamp: undefined,
    },
  );
