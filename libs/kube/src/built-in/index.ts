// Kubernetes' own kinds, and those that CustomResourceDefinitions add.
export { Catalog, isSuperseded } from './catalog.ts';
export { withStringDataFolded } from './data-rules.ts';
export { type Definition, DEFINITION_FINALIZER, groupKindDefinedBy, kindsDefinedBy } from './definition.ts';
export { builtIn, reviews, VIEWS } from './kinds.ts';
export { IDENTITY_NAMESPACE, NAMESPACE_FINALIZER, newNamespace, PERMANENT_NAMESPACES } from './namespace.ts';
export { faultsOnMembers } from './checks/faults.ts';
export type { Fault } from './checks/field.ts';
export { immutableChanges } from './checks/immutable.ts';
export { faultsAsIngress } from './checks/ingress.ts';
