// Not a kind: which objects may be propagated, and how policies select them.
export {
  CLAIMED_ELSEWHERE,
  DEFAULT_EXCLUSIONS,
  type Exclusions,
  goesEverywhere,
  isNamespace,
  isSharedService,
  parseSkippedApis,
  parseSkippedNamespaces,
  SKIP_NAMESPACE,
  SYSTEM_NAMESPACES,
  whyNotEverywhere,
  whyNotPropagated,
} from './exclusions.ts';
export {
  AWAITING_EDIT,
  contentOf,
  NOT_PROPAGATED,
  NOT_PROPAGATED_REASON,
  type NotPropagatedReason,
  withoutNotes,
} from './notes.ts';
export { HPA_TARGET, RETAIN_REPLICAS, retainsReplicas, withoutMarkerLabels } from './retain-replicas.ts';
export { faultOfKind } from './selected-kind.ts';
export {
  allSelectorKeysFor,
  checkSelectors,
  everythingIn,
  inNamespaceOf,
  labelPairsIn,
  labelsRequiredBy,
  passesOver,
  rankOf,
  type ResourceSelector,
  resourceSelectorSchema,
  selectorKeyOf,
  selectorKeysFor,
  type Subject,
} from './selector.ts';
export {
  filled,
  filledText,
  holdsVariable,
  usesVariables,
  type Variables,
  VARIABLES,
  variablesOf,
} from './variables.ts';
