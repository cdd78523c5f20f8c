import { builtIn } from '../kinds/built-in.ts';
import type { Kind } from '../kinds/kind.ts';
import { groupKindOf, splitApiVersion } from '../object.ts';
import { BINDING_KINDS } from './binding.ts';
import { Cluster } from './cluster.ts';
import { POLICY_KINDS } from './policy.ts';
import { Work } from './work.ts';

/** What the control plane serves before any CustomResourceDefinition is added. */
export const CONTROL_PLANE_KINDS: readonly Kind[] = [
  ...Object.values(builtIn),
  ...POLICY_KINDS,
  ...BINDING_KINDS,
  Work,
  Cluster,
];

/** Whether objects of this kind can be propagated. */
export const isTemplateKind = (kind: Kind): boolean =>
  !splitApiVersion(kind.apiVersion).group.endsWith('.karmada.io') &&
  !['Event.', 'Lease.coordination.k8s.io'].includes(groupKindOf(kind));
