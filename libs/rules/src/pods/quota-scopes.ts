import { listAt, numberAt, objectAt, unlessEmpty } from '@flotilla/base/json';
import type { ReplicaRequirements } from '@flotilla/kinds/binding';

const affinityTermsOf = (podSpec: unknown): unknown[] =>
  ['podAffinity', 'podAntiAffinity'].flatMap((sort) => [
    ...listAt(podSpec, 'affinity', sort, 'requiredDuringSchedulingIgnoredDuringExecution'),
    ...listAt(podSpec, 'affinity', sort, 'preferredDuringSchedulingIgnoredDuringExecution').map((preference) =>
      objectAt(preference, 'podAffinityTerm'),
    ),
  ]);

const crossesNamespaces = (term: unknown) =>
  listAt(term, 'namespaces').length > 0 || objectAt(term, 'namespaceSelector') !== undefined;

/** The scopes of ResourceQuotas that a pod is in, other than by its resources and its PriorityClass. */
export const quotaScopesOf = (podSpec: unknown): ReplicaRequirements['quotaScopes'] =>
  unlessEmpty([
    ...(numberAt(podSpec, 'activeDeadlineSeconds') === undefined ? [] : (['Terminating'] as const)),
    ...(affinityTermsOf(podSpec).some(crossesNamespaces) ? (['CrossNamespacePodAffinity'] as const) : []),
  ]);
