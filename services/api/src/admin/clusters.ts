import { assessCluster, type ClusterAssessment } from '@flotilla/assess';
import { timestamp } from '@flotilla/base';
import type { Binding } from '@flotilla/kinds/binding';
import {
  agentLeaseName,
  agentOf,
  CAPACITY_REFUSED,
  Cluster,
  EXPIRY_REASONS,
  freeResourcesOf,
  lastContactWith,
} from '@flotilla/kinds/cluster';
import { conditionOf, keyOf, matchesLabels, parseLabelSelector } from '@flotilla/kube';
import { formatAmounts, parseAmounts } from '@flotilla/kube/resources';
import { type Static, Type } from '@sinclair/typebox';
import type { QueryContext } from './context.ts';
import { pagedQuery, pageOf, pageSchema } from './paging.ts';
import { adminQuery, listing, passes } from './query.ts';
import { enumSchema } from './schemas.ts';

const strings = (description: string) =>
  Type.Unsafe<Readonly<Record<string, string>>>({
    type: 'object',
    additionalProperties: { type: 'string' },
    description,
  });

const item = Type.Object({
  name: Type.String(),
  ready: Type.Boolean(),
  state: enumSchema<ClusterAssessment['state']>(['Ready', 'NotReady'], 'It follows the probes after a threshold'),
  reason: enumSchema<ClusterAssessment['reason']>(
    ['Ready', 'NotProbed', 'ProbeFailed', 'Recovering'],
    'Recovering: it answers again, and is not yet Ready',
  ),
  message: Type.Optional(Type.String({ description: 'The result of the last probe' })),
  credentials: Type.Optional(
    Type.Object({
      expirationTime: Type.String({ description: 'When the first of its tokens expires' }),
      warning: Type.Optional(
        Type.Object({ reason: enumSchema(EXPIRY_REASONS, 'Why someone has to renew it'), message: Type.String() }),
      ),
    }),
  ),
  mode: enumSchema(['Push', 'Pull'], 'Pull: an agent on it dials out'),
  agent: Type.Optional(
    Type.Object({
      version: Type.Optional(Type.String()),
      lastContactTime: Type.Optional(Type.String()),
      expirationTime: Type.Optional(Type.String({ description: 'When its certificate expires' })),
      namespaces: Type.Optional(Type.Array(Type.String(), { description: 'The only ones that it delivers to' })),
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
  holds: Type.Object({ bindings: Type.Integer(), replicas: Type.Integer() }),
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
      capacityWarning: capacity?.reason === CAPACITY_REFUSED ? capacity.message : undefined,
    }
  );
}

function describe(cluster: Cluster, context: QueryContext): Static<typeof item> {
  const held = context.bindingsByCluster.get(cluster.metadata.name);
  const {
    metadata: { name, labels = {} },
    spec,
    status,
  } = cluster;
  const { state, reason, probe, credentialsWarning } = assessCluster(cluster);
  const shareOf = (binding: Binding) => binding.spec.clusters?.find((target) => target.name === name)?.replicas ?? 0;
  return {
    name,
    ready: state === 'Ready',
    state,
    reason,
    message: probe,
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
    holds: { bindings: held.length, replicas: held.reduce((sum, binding) => sum + shareOf(binding), 0) },
  };
}

export const clustersQuery = adminQuery({
  path: '/clusters',
  summary: 'Clusters, with their room and what they hold',
  query: pagedQuery({
    name: Type.String(),
    ready: Type.Boolean(),
    region: Type.String(),
    labelSelector: Type.String({ description: 'As for kubectl, such as env=prod' }),
  }),
  needs: () => listing(Cluster)({}),
  reply: pageSchema(item),
  answer(query, context) {
    const selector = parseLabelSelector(query.labelSelector ?? '');
    const matching = context.clusters
      .values()
      .filter(
        (cluster) =>
          passes(query.name, cluster.metadata.name) &&
          passes(query.ready, assessCluster(cluster).state === 'Ready') &&
          passes(query.region, cluster.spec.region) &&
          matchesLabels(selector, cluster.metadata.labels),
      );
    return pageOf(
      matching,
      ({ metadata }) => metadata.name,
      (one) => describe(one, context),
      query,
    );
  },
});
