import { AccessToken } from '../kinds/access-token.ts';
import { builtIn } from '../kinds/built-in.ts';
import type { Kind } from '../kinds/kind.ts';
import { RolloutPolicy } from '../rollouts/policy.ts';
import { BINDING_KINDS } from './binding.ts';
import { Cluster } from './cluster.ts';
import { ResourceInterpreterCustomization } from './customization.ts';
import { OVERRIDE_KINDS } from './override-policy.ts';
import { POLICY_KINDS } from './policy.ts';
import { WorkloadRebalancer } from './rebalancer.ts';
import { ClusterTaintPolicy } from './taint-policy.ts';
import { ResourceInterpreterWebhookConfiguration } from './webhook-configuration.ts';
import { Work } from './work.ts';

/** What the control plane serves before any CustomResourceDefinition is added. */
export const CONTROL_PLANE_KINDS: readonly Kind[] = [
  ...Object.values(builtIn),
  ...POLICY_KINDS,
  ...OVERRIDE_KINDS,
  ...BINDING_KINDS,
  Work,
  Cluster,
  ClusterTaintPolicy,
  WorkloadRebalancer,
  RolloutPolicy,
  AccessToken,
  ResourceInterpreterCustomization,
  ResourceInterpreterWebhookConfiguration,
];
