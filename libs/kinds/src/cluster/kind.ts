import { exactTimestamp, timestamp } from '@flotilla/base';
import { listAt } from '@flotilla/base/json';
import { conditionOf, isConditionTrue, type Resource, withFinalizer } from '@flotilla/kube';
import { column, conditionColumn, type Kind, wide } from '@flotilla/kube/kind';
import { type Amounts, parseAmounts, subtractAmounts, sumAmounts } from '@flotilla/kube/resources';
import {
  checkEach,
  checkName,
  count,
  described,
  dnsLabel,
  type Faults,
  flag,
  int32,
  labelValue,
  list,
  mapOf,
  noLongerThan,
  oneOf,
  qualifiedName,
  quantity,
  struct,
  text,
  time,
  withObjectHeader,
} from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { clusterConditionsSchema, completeCondition } from './conditions.ts';
import { checkMaxCapacity } from './max-capacity.ts';
import { DEFAULT_RESOURCE_MODELS, resourceModelSchema } from './resource-models.ts';

const MAX_NAME_LENGTH = 48;

const secretReference = struct(
  { namespace: described('The namespace of the Secret.', text), name: described('The name of the Secret.', text) },
  {},
);
const taint = struct(
  {
    key: described('What tolerations know the taint by.', text),
    effect: described(
      'NoSchedule keeps new workloads off, and NoExecute also evicts those that are there. PreferNoSchedule keeps nothing off.',
      oneOf('NoSchedule', 'NoExecute', 'PreferNoSchedule'),
    ),
  },
  {
    value: described('A value that a toleration may have to match.', text),
    timeAdded: described("When it was added. A toleration's seconds count from then.", time),
  },
);

const spec = struct(
  {
    syncMode: described(
      'With Push the control plane calls the cluster. With Pull an agent in the cluster calls the control plane.',
      oneOf('Push', 'Pull'),
    ),
  },
  {
    id: described('What tells this cluster from all others, so that it is not joined twice.', text),
    apiEndpoint: described('The URL of its API server.', text),
    secretRef: described('The Secret with the token and the CA certificate for its API server.', secretReference),
    impersonatorSecretRef: described('The Secret with the token that the cluster proxy uses.', secretReference),
    insecureSkipTLSVerification: described("Its API server's certificate is not checked.", flag),
    proxyURL: described('An http, https or socks5 proxy through which it is reached.', text),
    proxyHeader: described('Headers to send to that proxy.', mapOf(text)),
    provider: described('Who hosts it, for affinities and spread constraints.', text),
    region: described('Its region, for affinities and spread constraints.', text),
    zone: described('The older form of zones. Set only one of the two.', text),
    zones: described('Its zones. For spreading it counts in the first.', list(text)),
    taints: described('They keep off the workloads that do not tolerate them.', list(taint)),
    resourceModels: described(
      'Grades of nodes by what they have free. They are only reported on: scheduling goes node by node.',
      list(resourceModelSchema),
    ),
  },
);

const apiEnablement = struct(
  { groupVersion: described('A group and version that it serves.', text) },
  {
    resources: described(
      'The resources in that version.',
      list(
        struct({ name: described('The plural name of the resource.', text), kind: described('Its kind.', text) }, {}),
      ),
    ),
  },
);

const nodePool = struct(
  {
    nodes: described(
      'The nodes, grouped by what they have free.',
      list(
        struct(
          {
            count: described('How many nodes have this much free.', count),
            free: described('What each of them has free.', mapOf(quantity)),
          },
          {},
        ),
      ),
    ),
  },
  {
    labels: described('The labels that these nodes share.', mapOf(text)),
    taints: described('The taints that they share.', list(taint)),
  },
);

const nodeRoom = struct(
  {},
  {
    pools: described('Sets of nodes that are alike to a scheduler.', list(nodePool)),
    perNodeLabels: described('The labels that are left out because each node has its own value.', list(text)),
  },
);

export const MAX_POD_RANGES = 64;

const capacity = {
  nodeSummary: described(
    'How many nodes it has.',
    struct(
      {},
      {
        totalNum: described('All of them.', int32),
        readyNum: described('Those that are Ready.', int32),
        podCIDRs: described(`Their pod ranges, merged. It has the first ${MAX_POD_RANGES}.`, list(text)),
      },
    ),
  ),
  resourceSummary: described(
    'Its resources in all.',
    struct(
      {},
      {
        allocatable: described('What its Ready, uncordoned nodes offer to pods.', mapOf(quantity)),
        allocated: described('What unfinished pods on those nodes request.', mapOf(quantity)),
        allocating: described('What the pods that are waiting for a node request.', mapOf(quantity)),
        allocatableModelings: described(
          'How many nodes are of each grade of spec.resourceModels.',
          list(
            struct({}, { grade: described('The grade.', int32), count: described('How many nodes are of it.', int32) }),
          ),
        ),
      },
    ),
  ),
  nodeRoom: described('What is free on each node, which is what the scheduler fits replicas into.', nodeRoom),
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
    quotaFault: text,
  },
);

const agent = struct(
  {
    enrollment: described(
      "Names the agent that last used a join token for this cluster. No other agent's certificate is valid.",
      text,
    ),
  },
  {
    version: described("The agent's version of Flotilla.", text),
    expirationTime: described('When its certificate expires.', time),
    authority: described('The id of the authority that signed the certificate that it last connected with.', text),
    lastContactTime: described('Up to five minutes old while it is connected. Its Lease has the exact time.', time),
    namespaces: described(
      'The only namespaces that it delivers to, if it has no rights to the whole cluster.',
      list(text),
    ),
  },
);

const status = struct(
  {},
  {
    conditions: described(
      'Its health. Responding follows each probe, and Ready follows that after a threshold.',
      clusterConditionsSchema,
    ),
    kubernetesVersion: described('The version of its API server.', text),
    apiEnablements: described(
      'The APIs that it serves. A template goes only to a cluster that serves its kind.',
      list(apiEnablement),
    ),
    ...capacity,
    agent: described('The agent of a Pull cluster.', agent),
    credentials: described(
      'The state of the tokens that the control plane has for it.',
      struct({ expirationTime: described('When the first of them expires.', time) }, {}),
    ),
    remedyActions: described('The actions of the Remedies that now apply to it.', list(text)),
    observedTaints: described(
      'What the taints are, and since when. Failback waits from then.',
      struct(
        {
          taints: described('Each as KEY:EFFECT, separated by commas.', text),
          since: described('When they last changed.', time),
        },
        {},
      ),
    ),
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
  schema: withObjectHeader(
    described(
      'A member of the fleet.',
      struct(
        { spec: described('How the cluster is reached, where it is, and what is kept off it.', spec) },
        { status: described('Its health, its APIs and its room, as last reported.', status) },
      ),
    ),
  ),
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
  nameRule: (name) => noLongerThan(MAX_NAME_LENGTH)(name) ?? dnsLabel(name),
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
    const conditions = cluster.status?.conditions?.map((one) => completeCondition(one, clock.now()));
    const completed = conditions && { status: { ...cluster.status, conditions } };
    return withObservedTaints({ ...cluster, ...completed, spec: { ...cluster.spec, ...moved, taints } }, clock.now());
  },
  validate: checkCluster,
};
