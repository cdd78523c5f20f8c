import { stringifyJson } from '@flotilla/base/json';
import { type Binding, podSetsOf, type ReplicaRequirements } from '@flotilla/kinds/binding';
import { measureOf, type QuotaScope } from '@flotilla/kinds/quota-report';
import { meetsRequirement } from '@flotilla/kube';
import { type Amounts, parseAmounts, UNIT } from '@flotilla/kube/resources';
import { Memo } from '../memo.ts';

/** So many pods that are alike to a quota. */
interface Part {
  readonly count: number;
  readonly requests: Amounts;
  readonly limits: Amounts;
  /** The scopes that they are in, each with its value: the name of their class, for `PriorityClass`. */
  readonly scopes: ReadonlyMap<string, string>;
}

/** What one unit of a workload takes of its namespace's quotas. */
export interface QuotaDemand {
  /** The same for demands that are the same. */
  readonly signature: string;
  readonly parts: readonly Part[];
}

const known = new Memo<QuotaDemand>(1000);

/** Where its pods run. A namespaced binding never goes by another namespace's quotas, or it could find out about them. */
export const podNamespaceOf = ({ metadata, spec }: Binding): string | undefined =>
  metadata.namespace ?? spec.replicaRequirements?.namespace;

function partOf(count: number, requirements: ReplicaRequirements): Part {
  const { resourceRequest, resourceLimits, priorityClassName, quotaScopes = [] } = requirements;
  const [requests, limits] = [parseAmounts(resourceRequest), parseAmounts(resourceLimits)];
  const isBestEffort = ![requests, limits].some((amounts) => amounts.get('cpu') || amounts.get('memory'));
  const scopes = new Map<string, string>(quotaScopes.map((scope) => [scope, '']));
  scopes.set(isBestEffort ? 'BestEffort' : 'NotBestEffort', '');
  if (!scopes.has('Terminating')) scopes.set('NotTerminating', '');
  if (priorityClassName) scopes.set('PriorityClass', priorityClassName);
  return { count, requests: new Map([...requests, ['pods', UNIT]]), limits, scopes };
}

export function quotaDemandOf(binding: Binding): QuotaDemand {
  const namespace = podNamespaceOf(binding);
  const sets = podSetsOf(binding)
    .map(({ replicas = 0, replicaRequirements = {} }) => ({ replicas, needs: replicaRequirements }))
    .filter(({ replicas, needs }) => replicas > 0 && (needs.namespace ?? namespace) === namespace);
  const signature = stringifyJson(sets);
  return known.get(signature, () => ({ signature, parts: sets.map(({ replicas, needs }) => partOf(replicas, needs)) }));
}

/** A quota applies to the pods that match all of its scopes. One that is not about pods matches none. */
const isWithin = ({ scopes }: Part, required: readonly QuotaScope[]) =>
  required.every(
    ({ scopeName, operator, values }) =>
      (scopeName === 'PriorityClass' || scopes.has(scopeName)) &&
      meetsRequirement({ key: scopeName, operator, values }, scopes.get(scopeName)),
  );

/** How much one unit takes of a key, in a quota with these scopes. */
export function chargeOf({ parts }: QuotaDemand, key: string, scopes: readonly QuotaScope[]): bigint {
  const measure = measureOf(key);
  if (!measure) return 0n;
  return parts
    .filter((part) => isWithin(part, scopes))
    .reduce((sum, part) => sum + (part[measure.of].get(measure.resource) ?? 0n) * BigInt(part.count), 0n);
}
