// The flags that several of the server's commands take.
import { DEFAULT_HPA_SETTINGS, DEFAULT_MEMBER_AUTOSCALER_SETTINGS } from '@flotilla/autoscaler';
import { FlotillaError } from '@flotilla/base';
import { DEFAULT_PROBE_SETTINGS } from '@flotilla/delivery';
import { DEFAULT_GATEWAY_SETTINGS, DEFAULT_MAX_CAPACITY } from '@flotilla/gateway';
import { parseMaxCapacity } from '@flotilla/kinds/cluster';
import { parseSkippedApis, parseSkippedNamespaces } from '@flotilla/kinds/template';
import { LOG_LEVELS, type LogLevel, parseCap } from '@flotilla/runtime';
import { DEFAULT_MOVE_SETTINGS } from '@flotilla/scheduler';
import { durationFlag, flag } from '../command-line/flag.ts';
import {
  parseAmount,
  parseCount,
  parseFraction,
  parseHostAndPort,
  parseInterval,
  parseList,
  parsePort,
  parseSwitch,
} from '../command-line/parsers.ts';

const API_PORT = 5443;
export const GRPC_PORTS = {
  scheduler: 5444,
  interpreter: 5445,
  binding: 5446,
  detector: 5447,
  gateway: 5448,
  search: 5449,
};

export interface StoreOptions {
  readonly dataDir: string;
  readonly redisPrefix: string;
  readonly redisPasswordFile?: string;
  readonly redisSentinelPasswordFile?: string;
  readonly redisCaFile?: string;
  readonly redisCertFile?: string;
  readonly redisKeyFile?: string;
  readonly redisWaitReplicas?: number;
  readonly encryptionKeyFile?: string;
}

/** What every command that runs a server takes. */
export interface CommonOptions extends StoreOptions {
  readonly metricsPort?: number;
  readonly logLevel: LogLevel;
}

export const secretFlags = [
  flag('--data-dir <dir>', 'where credentials and the kubeconfig are kept').default('.flotilla'),
  flag('--redis-password-file <file>', 'holds the password for --redis, so that it need not be in the URL'),
  flag('--encryption-key-file <file>', 'the keys for what is secret in Redis (default: in the data directory)'),
];

export const storeFlags = [
  ...secretFlags,
  flag('--redis-sentinel-password-file <file>', "holds the Sentinels' password"),
  flag('--redis-ca-file <file>', "the authority of Redis's certificate, if not the system's"),
  flag('--redis-cert-file <file>', 'a client certificate for Redis'),
  flag('--redis-key-file <file>', 'its private key'),
  flag('--redis-prefix <text>', 'prefix of the keys in Redis').default('flotilla'),
];

export const commonFlags = [
  ...storeFlags,
  flag('--redis-wait-replicas <n>', 'acknowledge a write once all its replicas have it, at least n', parseCount),
  flag('--metrics-port <n>', 'also serve /metrics, /livez and /readyz here, over HTTP and with no token', parsePort),
  flag('--log-level <level>', 'least level that is logged').choices(LOG_LEVELS).default('info'),
];

export const apiPortFlag = flag('--port <n>', 'port of the Kubernetes API', parsePort).default(API_PORT);

const exclusionFlags = [
  flag(
    '--skipped-propagating-apis <apis>',
    'never propagate these: GROUP;GROUP/VERSION;GROUP/VERSION/Kind,Kind',
    parseSkippedApis,
  ),
  flag(
    '--skipped-propagating-namespaces <patterns>',
    'never propagate from these: regular expressions, separated by commas (default: kube-.*)',
    parseSkippedNamespaces,
  ),
];

const [moves, probes] = [DEFAULT_MOVE_SETTINGS, DEFAULT_PROBE_SETTINGS];
const failoverFlags = [
  flag('--cluster-status-update-frequency <duration>', 'how often each cluster is probed', parseInterval).default(
    probes.clusterStatusUpdateFrequency,
    '10s',
  ),
  durationFlag(
    '--cluster-failure-threshold',
    'how long probes must fail before it is not Ready',
    probes.clusterFailureThreshold,
  ),
  durationFlag(
    '--cluster-success-threshold',
    'how long they must pass before it is Ready again',
    probes.clusterSuccessThreshold,
  ),
  durationFlag(
    '--cluster-monitor-grace-period',
    'how long an agent may be silent before Ready is Unknown',
    probes.clusterMonitorGracePeriod,
  ),
  flag(
    '--resource-eviction-rate <n>',
    'workloads moved a second, in the whole fleet; 0 moves none',
    parseAmount,
  ).default(moves.resourceEvictionRate),
  flag(
    '--unhealthy-cluster-threshold <part>',
    'evict nothing while more than this part of the fleet is down; 1 always evicts',
    parseFraction,
  ).default(moves.unhealthyClusterThreshold),
  durationFlag(
    '--graceful-eviction-timeout',
    'how long a failed copy waits for its replacement',
    moves.gracefulEvictionTimeout,
  ),
  durationFlag(
    '--unschedulable-threshold',
    'how long a replica may find no node before it moves',
    moves.unschedulableThreshold,
  ),
];

const [HPA, hpas] = ['--horizontal-pod-autoscaler', DEFAULT_HPA_SETTINGS];
const autoscalerFlags = [
  flag(`${HPA}-sync-period <duration>`, 'how often each FederatedHPA has a pass', parseInterval).default(
    hpas.horizontalPodAutoscalerSyncPeriod,
    '15s',
  ),
  flag(`${HPA}-tolerance <part>`, 'how far a metric may be from its target with no change', parseFraction).default(
    hpas.horizontalPodAutoscalerTolerance,
  ),
  durationFlag(
    `${HPA}-downscale-stabilization`,
    'how long the metrics must ask for fewer replicas',
    hpas.horizontalPodAutoscalerDownscaleStabilization,
  ),
  durationFlag(
    `${HPA}-cpu-initialization-period`,
    "for how long a new pod's cpu counts only once it is ready",
    hpas.horizontalPodAutoscalerCpuInitializationPeriod,
  ),
  durationFlag(
    `${HPA}-initial-readiness-delay`,
    'a pod that has been unready since this soon after its start has never been ready',
    hpas.horizontalPodAutoscalerInitialReadinessDelay,
  ),
];

const memberAutoscalerFlags = [
  flag('--hpa-scale-target-marker [on]', 'label the templates that propagated HPAs target', parseSwitch).default(
    DEFAULT_MEMBER_AUTOSCALER_SETTINGS.hpaScaleTargetMarker,
  ),
  flag(
    '--replicas-syncer [on]',
    "set a labelled, divided template's replicas to the sum of its copies'",
    parseSwitch,
  ).default(DEFAULT_MEMBER_AUTOSCALER_SETTINGS.replicasSyncer),
];

const quotaFlag = flag(
  '--enforce-quotas [on]',
  'place nothing beyond the spec.overall of a FederatedResourceQuota',
  parseSwitch,
).default(true);

const agentFlags = [
  flag('--gateway-address <host:port>', 'how agents reach the gateway (default: where it listens)', parseHostAndPort),
  flag('--agent-certificate-lifetime <duration>', "how long an agent's certificate lasts", parseInterval).default(
    DEFAULT_GATEWAY_SETTINGS.agentCertificateLifetime,
    '2160h',
  ),
  flag(
    '--agent-max-capacity <amounts>',
    'the most that an agent may report as allocatable, unless its Cluster says otherwise',
    (text) => new Map([...DEFAULT_GATEWAY_SETTINGS.agentMaxCapacity, ...parseMaxCapacity(text)]),
  ).default(DEFAULT_GATEWAY_SETTINGS.agentMaxCapacity, DEFAULT_MAX_CAPACITY),
];

function parseStorageCap(text: string): number {
  const cap = parseCap(text);
  if (cap === undefined) throw new FlotillaError('BadRequest', 'It must be a whole number, such as 500 or 64Mi.');
  return cap;
}

const storageFlags = [
  flag('--namespace-max-objects <n>', 'how many objects a namespace may store (default: no cap)', parseStorageCap),
  flag('--namespace-max-bytes <size>', 'how much it may store, such as 64Mi (default: no cap)', parseStorageCap),
];

const securityFlags = [
  flag('--tls-names <names>', 'more names for the certificate, separated by commas', parseList),
  flag('--tls-cert <file>', 'serve this certificate, which is read again when it changes'),
  flag('--tls-key <file>', 'its private key'),
  flag('--client-ca <file>', 'also take client certificates that this authority has signed'),
  flag(
    '--audit-log <file>',
    'where changes are recorded, or - for standard output (default for up: in the data directory)',
  ),
  flag('--oidc-issuer-url <url>', 'take the ID tokens of this OpenID Connect issuer'),
  flag('--oidc-client-id <id>', 'the audience that they must have'),
  flag('--oidc-ca-file <file>', "the authority of the issuer's certificate, if not the system's"),
  flag('--oidc-username-claim <claim>', "the user's name (default: sub)"),
  flag('--oidc-username-prefix <text>', 'put before it; - for none (default: ISSUER#, or none for email)'),
  flag('--oidc-groups-claim <claim>', "the user's groups"),
  flag('--oidc-groups-prefix <text>', 'put before each'),
];

/** For a process that is one of several. */
export const standaloneFlags = [
  flag('--redis <url>', 'the Redis that the services share').makeOptionMandatory(),
  flag('--host <address>', 'address to listen on').default('127.0.0.1'),
];

export const serviceFlags = [
  ...exclusionFlags,
  ...failoverFlags,
  ...autoscalerFlags,
  ...memberAutoscalerFlags,
  quotaFlag,
  ...agentFlags,
  ...storageFlags,
  ...securityFlags,
  ...commonFlags,
];
