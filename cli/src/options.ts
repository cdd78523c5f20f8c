import { messageOf, OPERATIONS, parseSkippedApis, parseSkippedNamespaces } from '@flotilla/model';
import {
  LOG_LEVELS,
  type LogLevel,
  parseMilliseconds,
  parseCount,
  parseHostAndPort,
  parseLabels,
  parseList,
  parsePort,
  parseSwitch,
  variableFor,
} from '@flotilla/runtime';
import { InvalidArgumentError, Option } from 'commander';

const API_PORT = 5443;
export const GRPC_PORTS = { scheduler: 5444, interpreter: 5445, binding: 5446, detector: 5447 };

/** What every command that runs a server takes. */
export interface CommonOptions {
  readonly dataDir: string;
  readonly metricsPort?: number;
  readonly redisPrefix: string;
  readonly redisPasswordFile?: string;
  readonly encryptionKeyFile?: string;
  readonly logLevel: LogLevel;
}

function option(flags: string, description: string, parse?: (text: string) => unknown): Option {
  const made = new Option(flags, description).env(variableFor(/--\S+/.exec(flags)?.[0] ?? ''));
  if (!parse) return made;
  return made.argParser((text) => {
    try {
      return parse(text);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  });
}

export const secretOptions = (): Option[] => [
  option('--data-dir <dir>', 'where credentials and the kubeconfig are kept').default('.flotilla'),
  option('--redis-password-file <file>', 'holds the password for --redis, so that it need not be in the URL'),
  option('--encryption-key-file <file>', 'the keys for what is secret in Redis (default: in the data directory)'),
];

const common = () => [
  ...secretOptions(),
  option('--metrics-port <n>', 'also serve /metrics, /livez and /readyz here, over HTTP and with no token', parsePort),
  option('--redis-prefix <text>', 'prefix of the keys in Redis').default('flotilla'),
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
  ...exclusions(),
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
  option('--interpreter <host:port>', 'where the interpreter is', parseHostAndPort).default(
    `127.0.0.1:${GRPC_PORTS.interpreter}`,
  ),
  option('--advertise <host:port>', 'how other schedulers reach this one, if not by --host', parseHostAndPort),
  ...exclusions(),
  ...security(),
  ...common(),
];

export const clientOptions = (): Option[] => [
  option('--kubeconfig <file>', "the control plane's kubeconfig (default: $KUBECONFIG or ~/.kube/config)"),
  option('--context <name>', 'the context to use in it'),
];

const memberKubeconfig = () => option('--cluster-kubeconfig <file>', "the member's kubeconfig");
const memberContext = () => option('--cluster-context <name>', 'the context to use in it, if not the current one');

export const joinOptions = (): Option[] => [
  memberKubeconfig().makeOptionMandatory(),
  memberContext(),
  option('--labels <labels>', 'labels for the Cluster, such as env=prod,tier=edge', parseLabels),
  option('--region <name>', "the cluster's region"),
  option('--zone <names>', 'its zones, separated by commas', parseList),
  option('--provider <name>', 'its provider'),
  option('--wait <duration>', 'how long to wait for it to be ready; 0 does not', parseMilliseconds).default(
    30_000,
    '30s',
  ),
  ...clientOptions(),
];

export const unjoinOptions = (): Option[] => [
  memberKubeconfig(),
  memberContext(),
  option('--wait <duration>', 'how long to wait for its copies to be removed', parseMilliseconds).default(
    120_000,
    '2m',
  ),
  option('--force [on]', 'after that, leave the remaining copies on the member', parseSwitch),
  ...clientOptions(),
];

const fileOptions = (what: string, { required = false } = {}) => [
  option('-f, --filename <source>', `${what}: a file, a directory, a URL, or - for standard input; may be repeated`)
    .argParser((source, earlier: string[] | undefined) => [...(earlier ?? []), source])
    .makeOptionMandatory(required),
  option('-R, --recursive', "also read a directory's subdirectories"),
];

export const interpretOptions = (): Option[] => [
  ...fileOptions('customizations'),
  option('--operation <name>', `one of ${OPERATIONS.join(', ')}`),
  option('--check', 'only compile the scripts').conflicts('operation'),
  option('--desired-file <file>', 'the object as the control plane has it'),
  option('--observed-file <file>', 'the object as a member has it'),
  option('--status-file <file>', "for AggregateStatus: a document for each cluster's item"),
  option('--desired-replica <n>', 'for ReviseReplica', parseCount).default(0),
];

export const applyOptions = (): Option[] => [
  ...fileOptions('objects', { required: true }),
  option('-n, --namespace <name>', "for objects that name none (default: the kubeconfig's)"),
  option('--dry-run', 'check everything, and store nothing'),
  ...clientOptions(),
];

export const tokenOptions = (): Option[] => [
  option('--user <name>', "who its holder is (default: the token's name)"),
  option('--groups <names>', 'the groups that they are in, separated by commas', parseList),
  option('--ttl <duration>', 'how long it lasts, such as 720h (default: until it is revoked)', parseMilliseconds),
  option('-o, --output <form>', 'what to print').choices(['token', 'kubeconfig']).default('token'),
  ...clientOptions(),
];
