export { BINDING_MANAGER, CLAIM_MARK_KEYS, claimantKeyOf, claimantOf, withClaim } from './claim-marks.ts';
export {
  ClusterPropagationPolicy,
  type Policy,
  POLICY_KINDS,
  policyIdOf,
  policyKindOf,
  PropagationPolicy,
} from './kind.ts';
