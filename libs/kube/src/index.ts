// Kubernetes' object model: metadata, conditions, label selectors and events.
export { type AddressRange, byFirstAddress, familyOf, isLocalAddress, mergedRanges } from './addresses.ts';
export { Compactor } from './compactor.ts';
export {
  type Condition,
  conditionOf,
  conditionsSchema,
  conditionsWith,
  type HasConditions,
  type ConditionUpdate,
  isConditionTrue,
} from './conditions.ts';
export { type KubeEvent, normalEvent, warningEvent } from './event.ts';
export { fieldSelectorTerms, matchesFields, nameSelector, parseFieldSelector } from './field-selector.ts';
export { formatLabelSelector, labelSelectorTerms, parseLabelSelector } from './label-selector-text.ts';
export {
  checkLabelSelector,
  type LabelSelector,
  labelSelectorSchema,
  matchesLabels,
  meetsRequirement,
  type Requirement,
  requirementSchema,
} from './label-selector.ts';
export {
  controllerReference,
  differOnlyInStatus,
  generationOf,
  groupKindOf,
  hasFinalizer,
  identify,
  identityOf,
  isOwnedBy,
  isTerminating,
  keyIn,
  keyOf,
  type KubeObject,
  LAST_APPLIED,
  type ManagedFields,
  type Marks,
  type ObjectMeta,
  type ObjectName,
  type ObjectReference,
  type ObjectType,
  type OwnerReference,
  parseIdentity,
  parseKey,
  referenceTo,
  type Resource,
  revisionOf,
  splitApiVersion,
  type StringMap,
  typeKeyOf,
  uidOf,
  UNDO_MANAGER,
  withFinalizer,
  withMarks,
  withMetadata,
  withoutFinalizer,
  withoutMarks,
} from './object.ts';
export { redacted } from './redaction.ts';
