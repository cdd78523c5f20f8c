// The flags of the commands that run services.
import { DEFAULT_PROBE_SETTINGS } from '@flotilla/executor';
import { parseSkippedApis, parseSkippedNamespaces } from '@flotilla/kinds/template';
import {
  LOG_LEVELS,
  type LogLevel,
  parseAmount,
  parseCount,
  parseFraction,
  parseHostAndPort,
  parseInterval,
  parseList,
  parsePort,
  parseSwitch,
} from '@flotilla/runtime';
import { DEFAULT_MOVE_SETTINGS } from '@flotilla/scheduler';
import type { Option } from 'commander';
import { duration, option } from '../options/option.ts';

const API_PORT = 5443;
export const GRPC_PORTS = { scheduler: 5444, interpreter: 5445, binding: 5446, detector: 5447 };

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

export const secretOptions = (): Option[] => [
  option('--data-dir <dir>', 'where credentials and the kubeconfig are kept').default('.flotilla'),
  option('--redis-password-file <file>', 'holds the password for --redis, so that it need not be in the URL'),
  option('--encryption-key-file <file>', 'the keys for what is secret in Redis (default: in the data directory)'),
];

const store = () => [
  ...secretOptions(),
  option('--redis-sentinel-password-file <file>', "holds the Sentinels' password"),
  option('--redis-ca-file <file>', "the authority of Redis's certificate, if not the system's"),
  option('--redis-cert-file <file>', 'a client certificate for Redis'),
  option('--redis-key-file <file>', 'its private key'),
  option('--redis-prefix <text>', 'prefix of the keys in Redis').default('flotilla'),
];

export const backupOptions = (): Option[] => [
  option('--redis <url>', 'this Redis, and not the private one in the data directory'),
  ...store(),
];

const common = () => [
  ...store(),
  option('--redis-wait-replicas <n>', 'acknowledge a write once all its replicas have it, at least n', parseCount),
  option('--metrics-port <n>', 'also serve /metrics, /livez and /readyz here, over HTTP and with no token', parsePort),
  option('--log-level <level>', 'least level that is logged').choices(LOG_LEVELS).default('info'),
];

const apiPort = () => option('--port <n>', 'port of the Kubernetes API', parsePort).default(API_PORT);

const exclusions = () => [
  option(
    '--skipped-propagating-apis <apis>',
    'never propagate these: GROUP;GROUP/VERSION;GROUP/VERSION/Kind,Kind',
    parseSkippedApis,
  ),
  option(
    '--skipped-propagating-namespaces <patterns>',
    'never propagate from these: regular expressions, separated by commas (default: kube-.*)',
    parseSkippedNamespaces,
  ),
];

const [moves, probes] = [DEFAULT_MOVE_SETTINGS, DEFAULT_PROBE_SETTINGS];
const failover = () => [
  option('--cluster-status-update-frequency <duration>', 'how often each cluster is probed', parseInterval).default(
    probes.clusterStatusUpdateFrequency,
    '10s',
  ),
  duration(
    '--cluster-failure-threshold',
    'how long probes must fail before it is not Ready',
    probes.clusterFailureThreshold,
  ),
  duration(
    '--cluster-success-threshold',
    'how long they must pass before it is Ready again',
    probes.clusterSuccessThreshold,
  ),
  option(
    '--resource-eviction-rate <n>',
    'workloads moved a second, in the whole fleet; 0 moves none',
    parseAmount,
  ).default(moves.resourceEvictionRate),
  option(
    '--unhealthy-cluster-threshold <part>',
    'evict nothing while more than this part of the fleet is down; 1 always evicts',
    parseFraction,
  ).default(moves.unhealthyClusterThreshold),
  duration(
    '--graceful-eviction-timeout',
    'how long a failed copy waits for its replacement',
    moves.gracefulEvictionTimeout,
  ),
  duration(
    '--unschedulable-threshold',
    'how long a replica may find no node before it moves',
    moves.unschedulableThreshold,
  ),
];

const security = () => [
  option('--tls-names <names>', 'more names for the certificate, separated by commas', parseList),
  option('--tls-cert <file>', 'serve this certificate, which is read again when it changes'),
  option('--tls-key <file>', 'its private key'),
  option('--client-ca <file>', 'also take client certificates that this authority has signed'),
  option(
    '--audit-log <file>',
    'where changes are recorded, or - for standard output (default for up: in the data directory)',
  ),
  option('--oidc-issuer-url <url>', 'take the ID tokens of this OpenID Connect issuer'),
  option('--oidc-client-id <id>', 'the audience that they must have'),
  option('--oidc-ca-file <file>', "the authority of the issuer's certificate, if not the system's"),
  option('--oidc-username-claim <claim>', "the user's name (default: sub)"),
  option('--oidc-username-prefix <text>', 'put before it; - for none (default: ISSUER#, or none for email)'),
  option('--oidc-groups-claim <claim>', "the user's groups"),
  option('--oidc-groups-prefix <text>', 'put before each'),
];

const apart = () => [
  option('--redis <url>', 'the Redis that the services share').makeOptionMandatory(),
  option('--host <address>', 'address to listen on').default('127.0.0.1'),
];

export const demoOptions = (): Option[] => [
  ...apart(),
  option('--hostname <name>', 'how the executor reaches the members, if not by --host'),
  option('--first-port <n>', 'port of the first member, followed by the others; 0 takes any', parsePort).default(0),
  ...common(),
];

export const upOptions = (): Option[] => [
  option('--demo [on]', 'add three simulated members and apply an example', parseSwitch),
  option('--redis <url>', 'use this Redis, and not a private one in the data directory'),
  apiPort(),
  option('--grpc-port <n>', 'port of the Scheduler and the other gRPC services', parsePort).default(
    GRPC_PORTS.scheduler,
  ),
  option('--console-port <n>', 'port of the console, over HTTP; 0 takes any', parsePort).default(0),
  ...exclusions(),
  ...failover(),
  ...security(),
  ...common(),
];

export const serveOptions = (): Option[] => [
  ...apart(),
  apiPort(),
  option(
    '--grpc-port <n>',
    `gRPC port (default: ${Object.entries(GRPC_PORTS)
      .map((pair) => pair.join(' '))
      .join(', ')})`,
    parsePort,
  ),
  option('--interpreter <host:port>', 'where the interpreter is (default: any that is running)', parseHostAndPort),
  option('--advertise <host:port>', 'how other services reach this one, if not by --host', parseHostAndPort),
  ...exclusions(),
  ...failover(),
  ...security(),
  ...common(),
];
