import { type JsonObject, listAt, objectAt, stringAt, unlessEmpty } from '@flotilla/base/json';
import type { ReplicaRequirements } from '@flotilla/kinds/binding';
import {
  type Amounts,
  divideRoundingUp,
  formatCanonically,
  MILLI,
  podLimits,
  podRequests,
  UNIT,
} from '@flotilla/kube/resources';
import { quotaScopesOf } from './quota-scopes.ts';

export const unlessBlank = <T extends JsonObject>(fields: T): T | undefined =>
  Object.values(fields).some((one) => one !== undefined) ? fields : undefined;

/** Nothing for a resource that no scheduler counts. */
function quantityOf(resource: string, amount: bigint): string | undefined {
  const roundedUpTo = (step: bigint) => divideRoundingUp(amount, step) * step;
  if (resource === 'cpu') return formatCanonically(roundedUpTo(MILLI), 'decimal');
  if (/^(memory$|ephemeral-storage$|hugepages-)/.test(resource)) return formatCanonically(roundedUpTo(UNIT), 'binary');
  return /^pods$|^attachable-volumes-|\//.test(resource) ? formatCanonically(roundedUpTo(UNIT), 'decimal') : undefined;
}

/** Which nodes a pod may run on, if it is particular. */
export const nodeClaimOf = (podSpec: unknown): ReplicaRequirements['nodeClaim'] =>
  unlessBlank({
    nodeSelector: unlessEmpty(objectAt(podSpec, 'nodeSelector')),
    tolerations: unlessEmpty(listAt(podSpec, 'tolerations')),
    hardNodeAffinity: objectAt(podSpec, 'affinity', 'nodeAffinity', 'requiredDuringSchedulingIgnoredDuringExecution'),
  }) as ReplicaRequirements['nodeClaim'];

function quantitiesOf(amounts: Amounts): Record<string, string> | undefined {
  const quantities = [...amounts].flatMap(([resource, amount]) => {
    const quantity = quantityOf(resource, amount);
    return quantity ? [[resource, quantity] as const] : [];
  });
  return unlessEmpty(Object.fromEntries(quantities));
}

/** The limit of any other resource must equal its request, and no quota counts it. */
const MAY_BE_OVERCOMMITTED = ['cpu', 'memory', 'ephemeral-storage'];

export function podRequirements(podSpec: unknown): ReplicaRequirements | undefined {
  const limits = [...podLimits(podSpec)].filter(([resource]) => MAY_BE_OVERCOMMITTED.includes(resource));
  return unlessBlank({
    nodeClaim: nodeClaimOf(podSpec),
    resourceRequest: quantitiesOf(podRequests(podSpec)),
    resourceLimits: quantitiesOf(new Map(limits)),
    priorityClassName: stringAt(podSpec, 'priorityClassName') || undefined,
    quotaScopes: quotaScopesOf(podSpec),
  });
}
