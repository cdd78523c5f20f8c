// What `apply --wait` is to wait for.
import { ignoring } from '@flotilla/base';
import {
  groupKindOf,
  identityOf,
  type KubeObject,
  type ObjectReference,
  type ObjectType,
  referenceTo,
  splitApiVersion,
} from '@flotilla/kube';
import type { Api } from '../../client/api.ts';
import { affectedBy, isPolicy } from '../../client/policies.ts';
import { deliveredFor } from '../../client/services.ts';

export interface Awaited {
  readonly workload: ObjectReference;
  /** It is in the files, and not only affected by them. */
  readonly isNamed: boolean;
}

const USABLE_UNPROPAGATED = [
  'Namespace.',
  'ConfigMap.',
  'Secret.',
  'ServiceAccount.',
  'CustomResourceDefinition.apiextensions.k8s.io',
  'PriorityClass.scheduling.k8s.io',
];

/** These are of use on the control plane itself, or wait there for a workload to need them. Nothing else is. */
export const isUsableUnpropagated = (type: ObjectType): boolean =>
  USABLE_UNPROPAGATED.includes(groupKindOf(type)) ||
  splitApiVersion(type.apiVersion).group === 'rbac.authorization.k8s.io';

/** Asked before a policy is sent, since its edit also changes what it then lets go of. */
export async function affectedUntilNow(api: Api, object: KubeObject, namespace: string): Promise<ObjectReference[]> {
  if (!isPolicy(object)) return [];
  const policy = { ...referenceTo(object), namespace: object.metadata.namespace ?? namespace };
  return (await affectedBy(api, policy).catch(ignoring('NotFound', 'Forbidden', 'BadRequest')))?.workloads ?? [];
}

/** The templates among the objects, and those that the policies among them affect, or did. */
export async function awaitedFor(
  api: Api,
  objects: readonly KubeObject[],
  earlier: readonly ObjectReference[],
): Promise<{ awaited: Awaited[]; idlePolicies: ObjectReference[] }> {
  const [affected, idlePolicies]: [ObjectReference[][], ObjectReference[]] = [[], []];
  for (const policy of objects.filter(isPolicy).map(referenceTo)) {
    const { workloads } = await affectedBy(api, policy);
    affected.push(workloads);
    if (workloads.length === 0) idlePolicies.push(policy);
  }
  // A namespace goes to every cluster, and one that is down need not matter to these files.
  const named = objects.filter((one) => !isPolicy(one) && one.kind !== 'Namespace').map(deliveredFor);
  const all = [
    ...[...earlier, ...affected.flat()].map((workload) => ({ workload, isNamed: false })),
    ...named.map((workload) => ({ workload, isNamed: true })),
  ];
  return { awaited: [...new Map(all.map((one) => [identityOf(one.workload), one])).values()], idlePolicies };
}
