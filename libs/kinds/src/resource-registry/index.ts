export { ALL_CLUSTERS, FLEET_SEGMENT, GAP_WARNING } from './fleet-view.ts';
export { cachedFieldsOf, parseCachedFields } from './fields.ts';
export { limitsOf, type RegistryLimits, ResourceRegistry } from './kind.ts';
export { CLUSTER_SELECTOR_KEY, SOURCE_ANNOTATION } from './marks.ts';
export {
  isRegistered,
  lacksKind,
  type Registration,
  registrationOf,
  selectedKindsOf,
  targetsCluster,
} from './registration.ts';
