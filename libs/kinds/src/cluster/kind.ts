import { exactTimestamp, timestamp } from '@flotilla/base';
import { listAt } from '@flotilla/base/json';
import { conditionOf, conditionsSchema, isConditionTrue, type Resource, withFinalizer } from '@flotilla/kube';
import { column, conditionColumn, type Kind, wide } from '@flotilla/kube/kind';
import { type Amounts, parseAmounts, subtractAmounts, sumAmounts } from '@flotilla/kube/resources';
import {
  checkEach,
  checkName,
  count,
  dnsLabel,
  type Faults,
  flag,
  int32,
  labelValue,
  list,
  mapOf,
  oneOf,
  qualifiedName,
  quantity,
  struct,
  text,
  time,
  withObjectHeader,
} from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { checkMaxCapacity } from './max-capacity.ts';
import { DEFAULT_RESOURCE_MODELS, resourceModelSchema } from './resource-models.ts';

const MAX_NAME_LENGTH = 48;

const secretReference = struct({ namespace: text, name: text }, {});
const taint = struct(
  { key: text, effect: oneOf('NoSchedule', 'NoExecute', 'PreferNoSchedule') },
  { value: text, timeAdded: time },
);

const spec = struct(
  { syncMode: oneOf('Push', 'Pull') },
  {
    id: text,
    apiEndpoint: text,
    secretRef: secretReference,
    impersonatorSecretRef: secretReference,
    insecureSkipTLSVerification: flag,
    proxyURL: text,
    proxyHeader: mapOf(text),
    provider: text,
    region: text,
    zone: text,
    zones: list(text),
    taints: list(taint),
    resourceModels: list(resourceModelSchema),
  },
);

const apiEnablement = struct({ groupVersion: text }, { resources: list(struct({ name: text, kind: text }, {})) });

/** Nodes that are alike to a scheduler, and how much each of them has free. */
const nodePool = struct(
  { nodes: list(struct({ count, free: mapOf(quantity) }, {})) },
  { labels: mapOf(text), taints: list(taint) },
);

const nodeRoom = struct(
  {},
  {
    pools: list(nodePool),
    /** The labels that are left out because each node has its own value. */
    perNodeLabels: list(text),
  },
);

const capacity = {
  nodeSummary: struct({}, { totalNum: int32, readyNum: int32 }),
  resourceSummary: struct(
    {},
    {
      allocatable: mapOf(quantity),
      allocated: mapOf(quantity),
      allocating: mapOf(quantity),
      allocatableModelings: list(struct({}, { grade: int32, count: int32 })),
    },
  ),
  nodeRoom,
};

/** What a healthy member says of itself. Each part can fail alone, and then has a fault in its place. */
export const surveySchema = struct(
  {},
  {
    kubernetesVersion: text,
    apiEnablements: list(apiEnablement),
    apiFault: text,
    capacity: struct({}, capacity),
    capacityFault: text,
  },
);

const agent = struct(
  /** Names the agent that last used a join token for this cluster. No other agent's certificate is valid. */
  { enrollment: text },
  {
    version: text,
    /** When its certificate expires. */
    expirationTime: time,
    /** Up to five minutes old while it is connected. Its Lease has the exact time. */
    lastContactTime: time,
    /** The only namespaces that it delivers to, if it has no rights to the whole cluster. */
    namespaces: list(text),
  },
);

const status = struct(
  {},
  {
    conditions: conditionsSchema,
    kubernetesVersion: text,
    apiEnablements: list(apiEnablement),
    ...capacity,
    agent,
    /** When the first of its tokens expires, if any does. */
    credentials: struct({ expirationTime: time }, {}),
    remedyActions: list(text),
    /** What the taints are, and since when. Failback waits from then. */
    observedTaints: struct({ taints: text, since: time }, {}),
  },
);

export type ClusterStatus = Static<typeof status>;
export type Cluster = Resource<Static<typeof spec>, ClusterStatus>;
export type Survey = Static<typeof surveySchema>;
export type NodeRoom = Static<typeof nodeRoom>;
export type Taint = Static<typeof taint>;
export type ApiEnablement = Static<typeof apiEnablement>;

/** What is allocatable and neither in use nor waited for. An amount may be negative. */
export function freeResourcesOf({ status }: Cluster): Amounts {
  const { allocatable, allocated, allocating } = status?.resourceSummary ?? {};
  return subtractAmounts(parseAmounts(allocatable), sumAmounts([parseAmounts(allocated), parseAmounts(allocating)]));
}

/** Among a pool's labels, stands for the field by which a node affinity names a node. */
export const NODE_NAME = 'metadata.name';

/** Marks what is made for a cluster's sake, on it or on the control plane. */
export const SYSTEM_LABELS = { 'karmada.io/system': 'true' };

export const NOT_READY_TAINT = 'cluster.karmada.io/not-ready';
export const UNREACHABLE_TAINT = 'cluster.karmada.io/unreachable';

export const CLUSTER_FINALIZER = 'karmada.io/cluster-controller';

function endpointFault(text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') return 'must be a URL, such as https://host:6443';
  return url.username || url.password || url.search || url.hash ? 'must have no user, query or fragment' : undefined;
}

function* checkCluster({ metadata, spec }: Cluster): Faults {
  yield* checkMaxCapacity(metadata.annotations);
  const message = spec.apiEndpoint && endpointFault(spec.apiEndpoint);
  if (message) yield { field: 'spec.apiEndpoint', message };
  if (spec.proxyURL && !(/^(https?|socks5):\/\//.test(spec.proxyURL) && URL.canParse(spec.proxyURL))) {
    yield { field: 'spec.proxyURL', message: 'must be an http, https or socks5 URL' };
  }
  for (const key of ['secretRef', 'impersonatorSecretRef'] as const) {
    if (spec[key] && !(spec[key].namespace && spec[key].name)) {
      yield { field: `spec.${key}`, message: 'needs a namespace and a name' };
    }
  }
  if (spec.zone) yield { field: 'spec.zone', message: 'cannot co-exist with spec.zones' };
  for (const key of ['provider', 'region'] as const) yield* checkName(`spec.${key}`, spec[key] ?? '', labelValue);
  yield* checkEach('spec.zones', spec.zones, (field, zone) => checkName(field, zone, labelValue));
  yield* checkEach('spec.taints', spec.taints, (field, { key }) => checkName(`${field}.key`, key, qualifiedName));
}

function withObservedTaints(cluster: Cluster, now: number): Cluster {
  const taints = (cluster.spec.taints ?? [])
    .map(({ key, effect }) => `${key}:${effect}`)
    .sort()
    .join();
  if (taints === (cluster.status?.observedTaints?.taints ?? '')) return cluster;
  return { ...cluster, status: { ...cluster.status, observedTaints: { taints, since: exactTimestamp(now) } } };
}

export const isPull = ({ spec }: Cluster): boolean => spec.syncMode === 'Pull';

/** The record stays through a spell in Push mode, so that the same agent can take over again. */
export const agentOf = (cluster: Cluster): ClusterStatus['agent'] =>
  isPull(cluster) ? cluster.status?.agent : undefined;

/** Whether its last probe was answered. `Ready` follows this only after a threshold. */
export const isResponding = (cluster: Cluster): boolean => conditionOf(cluster, 'Responding')?.status !== 'False';

export const isUp = (cluster: Cluster | undefined): boolean =>
  cluster !== undefined && isConditionTrue(cluster, 'Ready') && isResponding(cluster);

export const Cluster: Kind<Cluster> = {
  apiVersion: 'cluster.karmada.io/v1alpha1',
  kind: 'Cluster',
  plural: 'clusters',
  namespaced: false,
  schema: withObjectHeader(struct({ spec }, { status })),
  hasStatus: true,
  affectsPlans: true,
  // It can hold its proxy's password.
  encrypted: 'always',
  access: { read: 'console' },
  applyOrder: 30,
  columns: [
    column('Version', 'status.kubernetesVersion'),
    column('Mode', 'spec.syncMode'),
    conditionColumn('Ready'),
    wide({ name: 'Zones', cell: (cluster) => listAt(cluster, 'spec', 'zones').join(',') }),
    wide(column('Region', 'spec.region')),
    wide(column('Provider', 'spec.provider')),
    wide(column('API-Endpoint', 'spec.apiEndpoint')),
    wide(column('Proxy-URL', 'spec.proxyURL')),
    wide(column('Token-Expires', 'status.credentials.expirationTime')),
    wide({ name: 'Agent', cell: (cluster) => agentOf(cluster as Cluster)?.version ?? '' }),
  ],
  nameRule: (name) =>
    name.length > MAX_NAME_LENGTH ? `must be no more than ${MAX_NAME_LENGTH} characters` : dnsLabel(name),
  onCreate({ spec, ...cluster }) {
    const resourceModels = spec.resourceModels?.length ? spec.resourceModels : DEFAULT_RESOURCE_MODELS;
    return withFinalizer({ ...cluster, spec: { ...spec, resourceModels } }, CLUSTER_FINALIZER);
  },
  // `kubectl replace` drops finalizers.
  onDelete: (cluster) => withFinalizer(cluster, CLUSTER_FINALIZER),
  onWrite(cluster, { clock }) {
    const { zone, zones } = cluster.spec;
    const taints = cluster.spec.taints?.map((one) =>
      one.effect === 'NoExecute' ? { timeAdded: timestamp(clock.now()), ...one } : one,
    );
    const moved = zone && !zones?.length && { zone: undefined, zones: [zone] };
    return withObservedTaints({ ...cluster, spec: { ...cluster.spec, ...moved, taints } }, clock.now());
  },
  validate: checkCluster,
};
