export { heldByService, policyFor, withServiceClaim } from './claim.ts';
export {
  clustersNamedBy,
  DISPATCHED,
  isActive,
  MCS_FINALIZER,
  MCS_ID,
  MultiClusterService,
  type ProviderStatus,
  type Role,
  SERVICE_APPLIED,
} from './kind.ts';
export { warningsAbout } from './warnings.ts';
export { dispatchedFrom, dispatchedServiceOf, PROVIDER } from './works.ts';
