/** Why a manifest was not applied, other than that the member refused it as it stands. */
export const APPLY_ERROR_REASONS = [
  /** The member has an object of this name, which is not this Work's and may not be taken over. */
  'AlreadyOnMember',
  /** The member would take it as a new object, but not as an update. */
  'ImmutableChange',
  /** A script or a webhook failed, so nothing was sent. */
  'RuleFailed',
  /** A Job has gone from the member, and nobody saw whether it had finished. */
  'JobOutcomeUnknown',
] as const;

export type ApplyErrorReason = (typeof APPLY_ERROR_REASONS)[number];
