// Not a kind: which objects may be propagated, and how policies select them.
export {
  CLUSTER_NAMESPACE,
  DEFAULT_EXCLUSIONS,
  type Exclusions,
  parseSkippedApis,
  parseSkippedNamespaces,
  SKIP_NAMESPACE,
  SYSTEM_NAMESPACES,
  whyNotEverywhere,
  whyNotPropagated,
} from './exclusions.ts';
export { faultOfKind, isAlike, likeliest, type NearMiss, nearMissOf } from './near-miss.ts';
export { AWAITING_EDIT, contentOf, NOT_PROPAGATED, withoutNotes } from './notes.ts';
export {
  checkSelectors,
  inNamespaceOf,
  rankOf,
  type ResourceSelector,
  resourceSelectorSchema,
  slotOf,
  slotsCovering,
  type Subject,
} from './selector.ts';
