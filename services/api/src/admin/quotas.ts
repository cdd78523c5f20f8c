import { compareText, own } from '@flotilla/base/json';
import { ResourceBinding } from '@flotilla/kinds/binding';
import { chargedAs, FederatedResourceQuota, overBy, quantitiesFor, withUse } from '@flotilla/kinds/quota';
import { keyOf } from '@flotilla/kube';
import { addQuantities } from '@flotilla/kube/resources';
import { Type } from '@sinclair/typebox';
import type { QueryContext } from './context.ts';
import { pagedQuery, pageOf, pageSchema } from './paging.ts';
import { adminQuery, listing, passes } from './query.ts';
import { referenceSchema } from './schemas.ts';

const MAX_WAITING_SHOWN = 50;
const MAX_ASSIGNMENTS_SHOWN = 50;

const quotaSchema = Type.Object({
  namespace: Type.String(),
  name: Type.String(),
  resources: Type.Array(
    Type.Object({
      resource: Type.String({ description: 'A key of spec.overall' }),
      limit: Type.String(),
      used: Type.String(),
      enforced: Type.Boolean({ description: 'Across the fleet. If not, `used` is what the assigned clusters report.' }),
    }),
  ),
  waitingCount: Type.Integer({ description: 'How many workloads it holds back' }),
  waiting: Type.Array(
    Type.Object({
      workload: referenceSchema,
      resource: Type.String(),
      needed: Type.String(),
      over: Type.String({ description: 'By how much that would pass the limit' }),
    }),
    { description: `Up to ${MAX_WAITING_SHOWN} of them, highest priority first` },
  ),
  assignmentCount: Type.Integer(),
  assignments: Type.Array(
    Type.Object({
      clusterName: Type.String(),
      resources: Type.Array(
        Type.Object({
          resource: Type.String(),
          limit: Type.String(),
          used: Type.Optional(Type.String({ description: 'As the cluster reports it, for all pods there' })),
        }),
      ),
    }),
    { description: `Up to ${MAX_ASSIGNMENTS_SHOWN} of spec.staticAssignments, those that are not in force first` },
  ),
  unappliedAssignments: Type.Array(
    Type.Object({ clusterName: Type.String(), reason: Type.String(), message: Type.String() }),
  ),
});

function assignmentsOf({ spec, status }: FederatedResourceQuota) {
  const unapplied = new Set(status?.unappliedAssignments?.map(({ clusterName }) => clusterName));
  return (spec.staticAssignments ?? [])
    .toSorted((a, b) => Number(unapplied.has(b.clusterName)) - Number(unapplied.has(a.clusterName)))
    .slice(0, MAX_ASSIGNMENTS_SHOWN)
    .map(({ clusterName, hard }) => {
      const report = status?.aggregatedStatus?.find((one) => one.clusterName === clusterName);
      const resources = Object.entries(hard).map(([resource, limit]) => ({
        resource,
        limit: String(limit),
        used: own(report?.used, resource)?.toString(),
      }));
      return { clusterName, resources };
    });
}

function describeQuota(quota: FederatedResourceQuota, { quotaUse, enforceQuotas }: QueryContext) {
  const { metadata, spec, status } = quota;
  const { namespace = '', name } = metadata;
  const used = quotaUse.usedIn(namespace);
  const charged = quantitiesFor(quota, used);
  const reported = (key: string) =>
    addQuantities(...(status?.aggregatedStatus ?? []).map((one) => own(one.used, key) ?? 0));
  const resources = Object.entries(spec.overall).map(([resource, limit]) => {
    const enforced = enforceQuotas && chargedAs(resource) !== undefined;
    return {
      resource,
      limit: String(limit),
      used: enforced ? (own(charged, resource) ?? '0') : reported(resource),
      enforced,
    };
  });
  const waiting = quotaUse
    .bindingsIn(namespace)
    .flatMap(({ spec, status }) =>
      status?.quotaExceeded?.quota === name ? { spec, excess: status.quotaExceeded } : [],
    )
    .sort(
      (a, b) =>
        (b.spec.schedulePriority?.priority ?? 0) - (a.spec.schedulePriority?.priority ?? 0) ||
        compareText(a.spec.resource.name, b.spec.resource.name),
    );
  return {
    namespace,
    name,
    resources,
    waitingCount: waiting.length,
    waiting: waiting.slice(0, MAX_WAITING_SHOWN).map(({ spec, excess }) => ({
      workload: spec.resource,
      resource: excess.resource,
      needed: excess.needed,
      over: overBy(withUse(excess, used)),
    })),
    assignmentCount: spec.staticAssignments?.length ?? 0,
    assignments: assignmentsOf(quota),
    unappliedAssignments: [...(status?.unappliedAssignments ?? [])],
  };
}

export const quotasQuery = adminQuery({
  path: '/quotas',
  summary: 'Each FederatedResourceQuota, how much of it is in use, and what it holds back',
  query: pagedQuery({ namespace: Type.String(), name: Type.String() }),
  needs: listing(FederatedResourceQuota, ResourceBinding),
  reply: pageSchema(quotaSchema),
  answer(query, context) {
    const quotas = context.quotaUse.quotas
      .values()
      .filter(({ metadata }) => passes(query.namespace, metadata.namespace) && passes(query.name, metadata.name));
    return pageOf(
      quotas,
      ({ metadata }) => keyOf(metadata),
      (quota) => describeQuota(quota, context),
      query,
    );
  },
});
