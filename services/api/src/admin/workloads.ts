import { type Copy, type State, STATES, type WorkloadAssessment } from '@flotilla/assess';
import { actionOn } from '@flotilla/auth';
import { type Binding, BINDING_KINDS, destinationsOf } from '@flotilla/kinds/binding';
import { reportIn } from '@flotilla/kinds/work';
import { groupKindOf, identify, keyOf, type ObjectReference, referenceTo } from '@flotilla/kube';
import { isTemplateKind, type Kind } from '@flotilla/kube/kind';
import { type Static, Type } from '@sinclair/typebox';
import { type Assessor, openAssessor } from '../explain/assessor.ts';
import { summaryOf } from '../explain/text/reasons.ts';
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
import { searchFor } from './search.ts';

const RUN_PODS = ['DaemonSet.apps', 'Job.batch', 'CronJob.batch'];

/** Anything else, such as a ConfigMap, may well be meant to stay on the control plane. */
const runsPods = (kind: Kind): boolean => kind.scale !== undefined || RUN_PODS.includes(groupKindOf(kind));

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

interface Row {
  readonly workload: ObjectReference;
  readonly binding?: Binding;
}

/** `health` has no Pending or Suspended. For those it gives what the copy last reported. */
function healthOf({ state, work }: Copy): string {
  if (state !== 'Pending' && state !== 'Suspended') return state;
  return reportIn(work)?.health ?? 'Unknown';
}

function cellsOf(binding: Binding, { destinations, copies }: WorkloadAssessment): Static<typeof item>['clusters'] {
  const copiesByCluster = new Map(copies.map((copy) => [copy.cluster, copy]));
  return [...new Set([...destinations, ...copiesByCluster.keys()])].map((name) => {
    const copy = copiesByCluster.get(name);
    return {
      name,
      replicas: copy?.replicas ?? binding.spec.clusters?.find((one) => one.name === name)?.replicas,
      readyReplicas: copy?.readyReplicas,
      lastSeen: copy?.lastSeen,
      state: copy?.state ?? 'Pending',
      health: copy ? healthOf(copy) : 'Unknown',
    };
  });
}

function describe(
  { workload, binding }: Row,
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

function boundIn(namespace: string | undefined, cluster: string | undefined, context: QueryContext): Row[] {
  const present = cluster ? bindingsOn(cluster, context) : undefined;
  return context.bindings
    .values()
    .filter((binding) => passes(namespace, binding.metadata.namespace ?? ''))
    .filter((binding) => !cluster || present?.has(binding) === true || destinationsOf(binding).includes(cluster))
    .map((binding) => ({ workload: binding.spec.resource, binding }));
}

/** Each is about to be bound, or else needs someone to act. */
const unboundIn = (
  namespace: string | undefined,
  { allObjects, objectsOf, bindingsByTemplate, allows }: QueryContext,
): Row[] =>
  allObjects
    .catalog()
    .stored.filter((kind) => isTemplateKind(kind) && runsPods(kind) && allows(actionOn('list', kind, { namespace })))
    .flatMap(objectsOf)
    .filter((template) => passes(namespace, template.metadata.namespace ?? ''))
    .filter((template) => !bindingsByTemplate.has(identify(template)))
    .map((template) => ({ workload: referenceTo(template) }));

/** What needs attention comes first. */
const orderOf = ({ workload, binding, state }: Row & { readonly state: State }) =>
  `${STATES.indexOf(state)} ${keyOf(workload)} ${groupKindOf(workload)} ${binding?.metadata.name ?? ''}`;

export const workloadsQuery = adminQuery({
  path: '/workloads',
  summary: 'What is propagated, and what runs pods and is not, the gravest first',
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
    const isSought = searchFor(search, context.allObjects.catalog());
    const rows = [...boundIn(namespace, cluster, context), ...(cluster ? [] : unboundIn(namespace, context))]
      .filter(({ workload }) => isSought(workload))
      .map(({ workload, binding }) => ({ workload, binding, state: assessor.stateOf(workload, binding) }));
    const matching = rows.filter(({ state }) => passes(query.state, state));
    return {
      ...pageOf(matching, orderOf, (row) => describe(row, assessor, query), query),
      counts: countByState(rows.map(({ state }) => state)),
    };
  },
});
