import { type JsonObject, listAt, objectAt, unlessEmpty } from '@flotilla/base/json';
import type { ReplicaRequirements } from '@flotilla/kinds/binding';
import { divideRoundingUp, formatCanonically, MILLI, podRequests, UNIT } from '@flotilla/kube/resources';

export const unlessBlank = <T extends JsonObject>(fields: T): T | undefined =>
  Object.values(fields).some((one) => one !== undefined) ? fields : undefined;

/** Nothing for a resource that no scheduler counts. */
function requestFor(resource: string, amount: bigint): string | undefined {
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

export function podRequirements(podSpec: unknown): ReplicaRequirements | undefined {
  const requests = [...podRequests(podSpec)].flatMap(([resource, amount]) => {
    const request = requestFor(resource, amount);
    return request ? [[resource, request] as const] : [];
  });
  return unlessBlank({ nodeClaim: nodeClaimOf(podSpec), resourceRequest: unlessEmpty(Object.fromEntries(requests)) });
}
