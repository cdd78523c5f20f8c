import { type Copy, type WorkloadAssessment } from '@flotilla/assess';
import { actionOn } from '@flotilla/auth';
import { type Binding, BINDING_KINDS } from '@flotilla/kinds/binding';
import { reportIn } from '@flotilla/kinds/work';
import { groupKindOf } from '@flotilla/kube';
import { type Static, Type } from '@sinclair/typebox';
import { type Assessor, openAssessor } from '../explain/assessor.ts';
import { summaryOf } from '../explain/text/reasons.ts';
import type { WorkloadRow } from '../explain/workload-table.ts';
import type { QueryContext } from './context.ts';
import { bindingsOn } from './holdings.ts';
import { policyKeyOf } from './listers.ts';
import { pagedQuery, pageOf, pageSchema } from './paging.ts';
import { adminQuery, listing, passes } from './query.ts';
import {
  copyStateSchema,
  countByState,
  countsByStateSchema,
  lastSeenSchema,
  reasonSchema,
  referenceSchema,
  stateSchema,
} from './schemas.ts';
import { searchFor } from './text-filter.ts';

const item = Type.Object({
  workload: referenceSchema,
  policy: Type.Optional(Type.String()),
  state: stateSchema,
  reason: reasonSchema,
  message: Type.String(),
  clusters: Type.Array(
    Type.Object({
      name: Type.String(),
      replicas: Type.Optional(Type.Integer({ description: 'Its share, unless something overrides that' })),
      readyReplicas: Type.Optional(Type.Integer()),
      lastSeen: Type.Optional(lastSeenSchema),
      state: copyStateSchema,
      health: Type.String({ description: 'Healthy, Unhealthy, Failed, Leaving or Unknown' }),
    }),
  ),
  moreClusters: Type.Optional(Type.Integer({ description: 'How many clusterLimit has left out' })),
});

/** `health` has no Pending or Suspended. For those it gives what the copy last reported. */
function healthOf({ state, work }: Copy): string {
  if (state !== 'Pending' && state !== 'Suspended') return state;
  return reportIn(work)?.health ?? 'Unknown';
}

function cellsOf(binding: Binding, { destinations, copies }: WorkloadAssessment): Static<typeof item>['clusters'] {
  const copiesByCluster = new Map(copies.map((copy) => [copy.cluster, copy]));
  const shares = new Map(binding.spec.clusters?.map(({ name, replicas }) => [name, replicas]));
  return [...new Set([...destinations, ...copiesByCluster.keys()])].map((name) => {
    const copy = copiesByCluster.get(name);
    return {
      name,
      replicas: copy?.replicas ?? shares.get(name),
      readyReplicas: copy?.readyReplicas,
      lastSeen: copy?.lastSeen,
      state: copy?.state ?? 'Pending',
      health: copy ? healthOf(copy) : 'Unknown',
    };
  });
}

function describe(
  { workload, binding }: WorkloadRow,
  assessor: Assessor,
  { cluster, clusterLimit = Infinity }: { cluster?: string; clusterLimit?: number },
): Static<typeof item> {
  const assessment = assessor.assess(workload, binding);
  const cells = binding ? cellsOf(binding, assessment) : [];
  const rankOf = ({ name, state }: (typeof cells)[number]) => (name === cluster ? 0 : state === 'Healthy' ? 2 : 1);
  const shown =
    cells.length > clusterLimit ? cells.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, clusterLimit) : cells;
  return {
    workload,
    policy: binding && policyKeyOf(binding),
    ...summaryOf(assessment, workload),
    clusters: shown,
    moreClusters: cells.length - shown.length || undefined,
  };
}

function isOn(cluster: string, context: QueryContext): (row: WorkloadRow) => boolean {
  const bindings = new Set([...bindingsOn(cluster, context).keys(), ...context.bindingsNeededOn.get(cluster)]);
  return ({ binding }) => binding !== undefined && bindings.has(binding);
}

/** One with no binding is about to get it, or else needs someone to act. Only the right to list its kind shows it. */
function isVisibleIn(namespace: string | undefined, { allObjects, allows }: QueryContext) {
  const listable = allObjects.catalog().stored.filter((kind) => allows(actionOn('list', kind, { namespace })));
  const kinds = new Set(listable.map(groupKindOf));
  return (row: WorkloadRow) =>
    passes(namespace, row.namespace) && (row.binding !== undefined || kinds.has(groupKindOf(row.workload)));
}

export const workloadsQuery = adminQuery({
  path: '/workloads',
  summary: 'What is propagated, and what runs pods and is not, the most severe first',
  query: pagedQuery({
    namespace: Type.String({ description: 'Empty for the cluster-scoped ones' }),
    search: Type.String({ description: 'Words, each part of kind/namespace/name or such as deploy/web, in any case' }),
    cluster: Type.String({ description: 'Those that are to be on it, and those that have not left it yet' }),
    state: stateSchema,
    clusterLimit: Type.Integer({
      minimum: 1,
      description: 'The most clusters in an item. The one that is asked for, and those in trouble, come first.',
    }),
  }),
  needs: listing(...BINDING_KINDS),
  reply: Type.Object({
    ...pageSchema(item).properties,
    counts: countsByStateSchema('By state, under the other filters'),
  }),
  async answer(query, context) {
    const { namespace, cluster, search = '' } = query;
    const assessor = await openAssessor(context);
    const all = await assessor.rows();
    const [isVisible, isSought] = [isVisibleIn(namespace, context), searchFor(search, context.allObjects.catalog())];
    const rows = (cluster ? all.filter(isOn(cluster, context)) : all).filter(
      (row) => isVisible(row) && isSought(row.workload, row.searchText),
    );
    const matching = rows.filter(({ state }) => passes(query.state, state));
    return {
      ...pageOf(
        matching,
        ({ order }) => order,
        (row) => describe(row, assessor, query),
        query,
      ),
      counts: countByState(rows.map(({ state }) => state)),
    };
  },
});
