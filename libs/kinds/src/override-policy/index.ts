export {
  ClusterOverridePolicy,
  OVERRIDE_KINDS,
  OverridePolicy,
  type Overrider,
  type Overriders,
  type OverrideRule,
  rulesOf,
} from './kind.ts';
