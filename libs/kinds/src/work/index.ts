export {
  type AppliedOverrides,
  appliedOverridesOf,
  type AppliedRule,
  overridesAppliedTo,
  withAppliedOverrides,
} from './applied-overrides.ts';
export { APPLY_ERROR_REASONS, type ApplyErrorReason } from './apply-errors.ts';
export { describeFieldsOf } from './fields.ts';
export { digestOfTemplate, isRenderedFrom, withFingerprint } from './fingerprint.ts';
export {
  bindingKeyOf,
  clusterOf,
  type ContestedField,
  destinationOf,
  type DriftedField,
  manifestsOf,
  type ManifestStatus,
  RECORD_ONLY,
  SHARE_ANNOTATION,
  Work,
  WORK_FINALIZER,
  workStatusSchema,
} from './kind.ts';
export { Mark, markAsManaged } from './manifest-marks.ts';
export { newWorkName } from './name.ts';
export {
  AWAIT_EXIT,
  BINDING_GENERATION,
  isApplied,
  isRenderedFor,
  isToStop,
  reportIn,
  shareIn,
  STOP_JOB,
} from './status.ts';
