import {
  assessCluster,
  CLUSTER_STATUSES,
  type ClusterAssessment,
  type ClusterStatus,
  type DrainProgress,
  type Holding,
  statusesOf,
} from '@flotilla/assess';
import { timestamp } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import {
  agentLeaseName,
  agentOf,
  CAPACITY_REFUSED,
  Cluster,
  EXPIRY_REASONS,
  freeResourcesOf,
  lastContactWith,
  MAX_CAPACITY_ANNOTATION,
} from '@flotilla/kinds/cluster';
import { conditionOf, keyOf, matchesLabels, parseLabelSelector } from '@flotilla/kube';
import { formatAmounts, parseAmounts } from '@flotilla/kube/resources';
import { type Static, Type } from '@sinclair/typebox';
import type { QueryContext } from './context.ts';
import { describeDrain, drainOf, drainProgressSchema } from './drain-progress.ts';
import { holdingsOn } from './holdings.ts';
import { pagedQuery, pageOf, pageSchema } from './paging.ts';
import { adminQuery, listing, passes } from './query.ts';
import { enumSchema } from './schemas.ts';

const strings = (description: string) =>
  Type.Unsafe<Readonly<Record<string, string>>>({
    type: 'object',
    additionalProperties: { type: 'string' },
    description,
  });

const modeSchema = enumSchema(['Push', 'Pull'], 'Pull: an agent on it dials out');
const statusSchema = enumSchema(CLUSTER_STATUSES, 'NotResponding: it is still Ready, and its last probe failed');
const amountSchema = Type.Object({ bindings: Type.Integer(), replicas: Type.Integer() });

const item = Type.Object({
  name: Type.String(),
  ready: Type.Boolean(),
  state: enumSchema<ClusterAssessment['state']>(['Ready', 'NotReady'], 'It follows the probes after a threshold'),
  reason: enumSchema<ClusterAssessment['reason']>(
    ['Ready', 'NotProbed', 'ProbeFailed', 'Recovering'],
    'Recovering: it answers again, and is not yet Ready',
  ),
  statuses: Type.Array(statusSchema, { description: 'Its health, and then how far it is out of service' }),
  message: Type.Optional(Type.String({ description: 'The result of the last probe' })),
  lastSeenTime: Type.Optional(
    Type.String({ description: 'While it cannot be seen: its figures are from then, or before' }),
  ),
  credentials: Type.Optional(
    Type.Object({
      expirationTime: Type.String({ description: 'When the first of its tokens expires' }),
      warning: Type.Optional(
        Type.Object({ reason: enumSchema(EXPIRY_REASONS, 'Why someone has to renew it'), message: Type.String() }),
      ),
    }),
  ),
  mode: modeSchema,
  agent: Type.Optional(
    Type.Object({
      version: Type.Optional(Type.String()),
      lastContactTime: Type.Optional(Type.String()),
      expirationTime: Type.Optional(Type.String({ description: 'When its certificate expires' })),
      namespaces: Type.Optional(Type.Array(Type.String(), { description: 'The only ones that it delivers to' })),
      maxCapacity: Type.Optional(
        Type.String({ description: "The most that it may report, if not the gateway's default" }),
      ),
      capacityWarning: Type.Optional(Type.String({ description: 'Why the room that it reports is not used' })),
    }),
  ),
  kubernetesVersion: Type.Optional(Type.String()),
  provider: Type.Optional(Type.String()),
  region: Type.Optional(Type.String()),
  zones: Type.Array(Type.String()),
  labels: strings('Its labels'),
  taints: Type.Array(Type.Object({ key: Type.String(), value: Type.Optional(Type.String()), effect: Type.String() })),
  remedyActions: Type.Optional(Type.Array(Type.String(), { description: 'Of the Remedies that now apply to it' })),
  room: Type.Object({
    allocatable: strings('Quantities by resource, on the nodes that take pods'),
    free: strings('What is left of them; negative if pods are waiting for more than there is'),
  }),
  holds: { ...amountSchema, description: 'What is placed on it, and what has not left it yet' },
  leaving: { ...amountSchema, description: 'The part of that which is on its way out' },
  drain: Type.Optional(drainProgressSchema),
});

interface Row {
  readonly cluster: Cluster;
  readonly assessment: ClusterAssessment;
  readonly drain?: DrainProgress;
  readonly statuses: ClusterStatus[];
}

function rowOf(cluster: Cluster, context: QueryContext): Row {
  const assessment = assessCluster(cluster);
  const drain = assessment.closure === 'Draining' ? drainOf(cluster, context) : undefined;
  return { cluster, assessment, drain, statuses: statusesOf(assessment, drain) };
}

const amountOf = (holdings: readonly Holding[]) => ({
  bindings: holdings.length,
  replicas: holdings.reduce((sum, { replicas }) => sum + replicas, 0),
});

function describeAgent(cluster: Cluster, { leases }: QueryContext): Static<typeof item>['agent'] {
  const [agent, capacity] = [agentOf(cluster), conditionOf(cluster, 'CapacityKnown')];
  const lastContact = lastContactWith(cluster, leases.get(keyOf(agentLeaseName(cluster.metadata.name))));
  return (
    agent && {
      version: agent.version,
      lastContactTime: lastContact && timestamp(Date.parse(lastContact)),
      expirationTime: agent.expirationTime,
      namespaces: agent.namespaces && [...agent.namespaces],
      maxCapacity: own(cluster.metadata.annotations, MAX_CAPACITY_ANNOTATION),
      capacityWarning: capacity?.reason === CAPACITY_REFUSED ? capacity.message : undefined,
    }
  );
}

function describe({ cluster, assessment, drain, statuses }: Row, context: QueryContext): Static<typeof item> {
  const held = holdingsOn(cluster.metadata.name, context);
  const {
    metadata: { name, labels = {} },
    spec,
    status,
  } = cluster;
  const { state, reason, probe, lastSeenAt, credentialsWarning } = assessment;
  return {
    name,
    ready: state === 'Ready',
    state,
    reason,
    statuses,
    message: probe,
    lastSeenTime: lastSeenAt,
    credentials: status?.credentials && { ...status.credentials, warning: credentialsWarning },
    mode: spec.syncMode,
    agent: describeAgent(cluster, context),
    kubernetesVersion: status?.kubernetesVersion,
    provider: spec.provider,
    region: spec.region,
    zones: [...(spec.zones ?? [])],
    labels,
    taints: [...(spec.taints ?? [])],
    remedyActions: status?.remedyActions?.slice(),
    room: {
      allocatable: formatAmounts(parseAmounts(status?.resourceSummary?.allocatable)),
      free: formatAmounts(freeResourcesOf(cluster)),
    },
    holds: amountOf(held),
    leaving: amountOf(held.filter(({ isLeaving }) => isLeaving)),
    drain: drain && describeDrain(drain, context),
  };
}

export const clustersQuery = adminQuery({
  path: '/clusters',
  summary: 'Clusters, with their room and what they hold',
  query: pagedQuery({
    name: Type.String(),
    search: Type.String({ description: 'Part of a name, in any case' }),
    ready: Type.Boolean(),
    status: statusSchema,
    mode: modeSchema,
    region: Type.String(),
    labelSelector: Type.String({ description: 'As for kubectl, such as env=prod' }),
  }),
  needs: () => listing(Cluster)({}),
  reply: Type.Object({
    ...pageSchema(item).properties,
    counts: Type.Record(Type.String(), Type.Integer(), { description: 'By status, under the other filters' }),
  }),
  answer(query, context) {
    const selector = parseLabelSelector(query.labelSelector ?? '');
    const sought = query.search?.trim().toLowerCase() ?? '';
    const rows = context.clusters
      .values()
      .filter(
        ({ metadata, spec }) =>
          passes(query.name, metadata.name) &&
          metadata.name.includes(sought) &&
          passes(query.mode, spec.syncMode) &&
          passes(query.region, spec.region) &&
          matchesLabels(selector, metadata.labels),
      )
      .map((cluster) => rowOf(cluster, context))
      .filter(({ assessment }) => passes(query.ready, assessment.state === 'Ready'));
    const having = (status: ClusterStatus) => rows.filter(({ statuses }) => statuses.includes(status));
    return {
      ...pageOf(
        query.status ? having(query.status) : rows,
        ({ cluster }) => cluster.metadata.name,
        (row) => describe(row, context),
        query,
      ),
      counts: Object.fromEntries(CLUSTER_STATUSES.map((status) => [status, having(status).length])),
    };
  },
});
