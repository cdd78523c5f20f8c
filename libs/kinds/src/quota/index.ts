// FederatedResourceQuota, and what a binding is charged under one.
export { chargeOf, chargeOfReplicas, chargeOfSize, heldSharesOf, sizeOf } from './charge.ts';
export { describeExcess, excessesOf, overBy, risesIn, withUse } from './excess.ts';
export { chargedAs, formatFor, limitsOf, quantitiesFor, unenforcedKeysOf } from './keys.ts';
export { FederatedResourceQuota, QUOTA_MARKS, quotaKeyOf, type UnappliedAssignment } from './kind.ts';
export { proposing } from './proposal.ts';
