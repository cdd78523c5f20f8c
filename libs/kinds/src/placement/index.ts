// Not a kind: the fields that a policy hands to its bindings.
export { DEFAULT_SCHEDULER, deliveryFields, suspensionFields } from './delivery.ts';
export { checkFailover, withFailoverDefaults } from './failover.ts';
export { type MarkingKind, marksFor } from './marking-kind.ts';
export { karmadaHash } from './name-hash.ts';
export { checkAffinity, checkPlacement, withPlacementDefaults } from './rules.ts';
export {
  affinitySchema,
  type AffinityTerm,
  type ClusterAffinity,
  heedsRoom,
  type Placement,
  type SpreadConstraint,
  spreadSubjectOf,
  type Strategy,
  strategyOf,
  type Toleration,
  tolerationSchema,
} from './schema.ts';
export { checkCopySettings, copySettingsFrom, copySettingsOf } from './copy-settings.ts';
export { checkSettings, failbackDelayOf, settingOf, withSettingsOf } from './settings.ts';
