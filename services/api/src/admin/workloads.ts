import { actionOn } from '@flotilla/auth';
import { numberAt } from '@flotilla/base/json';
import { type Binding, BINDING_KINDS, destinationsOf } from '@flotilla/kinds/binding';
import { rankOf } from '@flotilla/kinds/template';
import { clusterOf, type Work } from '@flotilla/kinds/work';
import {
  groupKindOf,
  identify,
  isTerminating,
  keyOf,
  type KubeObject,
  type ObjectReference,
  referenceTo,
} from '@flotilla/kube';
import { isTemplateKind, type Kind } from '@flotilla/kube/kind';
import { type Static, Type } from '@sinclair/typebox';
import { replicasOf } from '../explain/copies.ts';
import { type Finding, notPropagated, progressing, STATES, stateSchema } from '../explain/explanation.ts';
import { isClaimable } from './affected.ts';
import { referenceSchema } from './bindings.ts';
import { pagedQuery, pageOf, pageSchema } from './paging.ts';
import { adminQuery, listing, passes } from './query.ts';
import { policyKeyOf } from './records.ts';
import { searchFor } from './search.ts';
import type { Sources } from './sources.ts';
import { notedStandingOf, standingOf } from './standing.ts';

const RUN_PODS = ['DaemonSet.apps', 'Job.batch', 'CronJob.batch'];

/** Anything else, such as a ConfigMap, may well be meant to stay on the control plane. */
const runsPods = (kind: Kind): boolean => kind.scale !== undefined || RUN_PODS.includes(groupKindOf(kind));

const item = Type.Object({
  workload: referenceSchema,
  policy: Type.Optional(Type.String()),
  state: stateSchema,
  reason: Type.String(),
  message: Type.String(),
  clusters: Type.Array(
    Type.Object({
      name: Type.String(),
      replicas: Type.Optional(Type.Integer({ description: 'Its share, unless something overrides that' })),
      readyReplicas: Type.Optional(Type.Integer()),
      health: Type.String({ description: 'Healthy, Unhealthy, Failed, Leaving or Unknown' }),
    }),
  ),
});

interface Row {
  readonly workload: ObjectReference;
  readonly standing: Finding;
  readonly binding?: Binding;
}

function cellsOf(binding: Binding, works: readonly Work[]): Static<typeof item>['clusters'] {
  const reports = new Map(binding.status?.aggregatedStatus?.map((report) => [report.clusterName, report]));
  const destinations = destinationsOf(binding);
  return [...new Set([...destinations, ...reports.keys()])].map((name) => {
    const { health = 'Unknown', appliedMessage, status } = reports.get(name) ?? {};
    const work = works.find((one) => clusterOf(one) === name);
    return {
      name,
      replicas: (work && replicasOf(work)) ?? binding.spec.clusters?.find((one) => one.name === name)?.replicas,
      readyReplicas: numberAt(status, 'replicas') === undefined ? undefined : (numberAt(status, 'readyReplicas') ?? 0),
      health: !destinations.includes(name) ? 'Leaving' : appliedMessage ? 'Failed' : health,
    };
  });
}

/** Each is about to be bound, or else needs someone to act. */
function unboundOf(kind: Kind, namespace: string | undefined, sources: Sources): Row[] {
  const { inventory, objectsOf, bindingsByTemplate, policiesFor } = sources;
  const apiVersions = inventory.catalog().apiVersionsOf(kind);
  const isSelected = (template: KubeObject) =>
    policiesFor(template).some(
      (policy) => !isTerminating(policy) && rankOf(policy.spec.resourceSelectors, { template, apiVersions }) > 0,
    );
  return objectsOf(kind)
    .filter(
      (template) => passes(namespace, template.metadata.namespace ?? '') && !bindingsByTemplate.has(identify(template)),
    )
    .map((template) => ({
      workload: referenceTo(template),
      standing:
        notedStandingOf(template) ??
        (isClaimable(template, sources) && isSelected(template)
          ? progressing('InProgress', 'it is being bound')
          : notPropagated('NoPolicy', 'no policy holds it')),
    }));
}

const unboundIn = (namespace: string | undefined, sources: Sources): Row[] =>
  sources.inventory
    .catalog()
    .stored.filter(
      (kind) => isTemplateKind(kind) && runsPods(kind) && sources.allows(actionOn('list', kind, { namespace })),
    )
    .flatMap((kind) => unboundOf(kind, namespace, sources));

/** What needs attention comes first. */
const orderOf = ({ workload, standing, binding }: Row) =>
  `${STATES.indexOf(standing.state)} ${keyOf(workload)} ${groupKindOf(workload)} ${binding?.metadata.name ?? ''}`;

export const workloadsQuery = adminQuery({
  path: '/workloads',
  summary: 'What is propagated, and what runs pods and is not, the gravest first',
  query: pagedQuery({
    namespace: Type.String({ description: 'Empty for the cluster-scoped ones' }),
    search: Type.String({ description: 'Words, each part of kind/namespace/name or such as deploy/web, in any case' }),
    cluster: Type.String(),
    state: stateSchema,
  }),
  needs: listing(...BINDING_KINDS),
  reply: Type.Object({
    ...pageSchema(item).properties,
    counts: Type.Record(Type.String(), Type.Integer(), { description: 'By state, under the other filters' }),
  }),
  answer(query, sources) {
    const { namespace, cluster, search = '' } = query;
    const bound = sources.bindings
      .values()
      .filter(
        (binding) =>
          passes(namespace, binding.metadata.namespace ?? '') &&
          (!cluster || destinationsOf(binding).includes(cluster)),
      )
      .map((binding): Row => ({ workload: binding.spec.resource, standing: standingOf(binding, sources), binding }));
    const isSought = searchFor(search, sources.inventory.catalog());
    const rows = [...bound, ...(cluster ? [] : unboundIn(namespace, sources))].filter(({ workload }) =>
      isSought(workload),
    );
    const describe = ({ workload, standing: { state, reason, message }, binding }: Row) => ({
      workload,
      policy: binding && policyKeyOf(binding),
      state,
      reason,
      message,
      clusters: binding ? cellsOf(binding, sources.worksByBinding.get(keyOf(binding.metadata))) : [],
    });
    return {
      ...pageOf(
        rows.filter(({ standing }) => passes(query.state, standing.state)),
        orderOf,
        describe,
        query,
      ),
      counts: Object.fromEntries(
        STATES.map((state) => [state, rows.filter(({ standing }) => standing.state === state).length]),
      ),
    };
  },
});
