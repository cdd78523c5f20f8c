// The flags of the commands that talk to a control plane, or read files.
import { OPERATIONS } from '@flotilla/kinds/customization';
import { parseCount, parseInterval, parseLabels, parseList, parseMilliseconds, parseSwitch } from '@flotilla/runtime';
import type { Option } from 'commander';
import { duration, option } from '../options/option.ts';

export const clientOptions = (): Option[] => [
  option('--kubeconfig <file>', "the control plane's kubeconfig (default: $KUBECONFIG or ~/.kube/config)"),
  option('--context <name>', 'the context to use in it'),
];

const repeated = (flags: string, description: string) =>
  option(flags, `${description}; may be repeated`).argParser((value, earlier: string[] | undefined) => [
    ...(earlier ?? []),
    value,
  ]);

const memberKubeconfig = () => option('--cluster-kubeconfig <file>', "the member's kubeconfig");
const memberContext = () => option('--cluster-context <name>', 'the context to use in it, if not the current one');

export const joinOptions = (): Option[] => [
  memberKubeconfig().makeOptionMandatory(),
  memberContext(),
  option('--labels <labels>', 'labels for the Cluster, such as env=prod,tier=edge', parseLabels),
  option('--region <name>', "the cluster's region"),
  option('--zone <names>', 'its zones, separated by commas', parseList),
  option('--provider <name>', 'its provider'),
  duration('--wait', 'how long to wait for it to be ready; 0 does not', 30_000),
  ...clientOptions(),
];

export const unjoinOptions = (): Option[] => [
  memberKubeconfig(),
  memberContext(),
  duration('--wait', 'how long to wait for its copies to be removed', 120_000),
  option('--force [on]', 'after that, leave the remaining copies on the member', parseSwitch),
  ...clientOptions(),
];

const fileOptions = (what: string, { required = false } = {}) => [
  repeated(
    '-f, --filename <source>',
    `${what}: a file, a directory, a URL, or - for standard input`,
  ).makeOptionMandatory(required),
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

/** kubectl's `client` and `server` are alike here, since only the server knows the kinds. */
function parseDryRun(text: string): boolean {
  if (/^(server|client|true|1)$/.test(text)) return true;
  if (/^(none|false|0|)$/.test(text)) return false;
  throw new Error('must be server, client or none.');
}

export const applyOptions = (): Option[] => [
  ...fileOptions('objects', { required: true }),
  option('-n, --namespace <name>', "for objects that name none (default: the kubeconfig's)"),
  option('--dry-run [mode]', 'check everything on the server, and store nothing', parseDryRun),
  option('--wait', 'show progress on each cluster until all is healthy'),
  duration('--timeout', 'how long to --wait', 300_000),
  ...clientOptions(),
];

export const tokenOptions = (): Option[] => [
  option('--user <name>', "who its holder is (default: the token's name)"),
  option('--groups <names>', 'the groups that they are in, separated by commas', parseList),
  option('--ttl <duration>', 'how long it lasts, such as 720h (default: until it is revoked)', parseMilliseconds),
  option('-o, --output <form>', 'what to print').choices(['token', 'kubeconfig']).default('token'),
  ...clientOptions(),
];

export const drainOptions = (): Option[] => [
  duration('--wait', 'how long to wait for its workloads to leave; 0 does not', 30 * 60_000),
  ...clientOptions(),
];

export const workloadOptions = (): Option[] => [
  option('-n, --namespace <name>', "the workload's namespace (default: the kubeconfig's)"),
  ...clientOptions(),
];

const output = (...more: string[]) =>
  option('-o, --output <form>', 'print it in this form').choices(['json', 'yaml', ...more]);
const allNamespaces = () => option('-A, --all-namespaces', 'in every namespace');

export const explainOptions = (): Option[] => [output('wide'), ...workloadOptions()];

export const statusOptions = (): Option[] => [
  option('-n, --namespace <name>', 'only the workloads there (default: all that you may see)'),
  allNamespaces(),
  output('wide'),
  ...clientOptions(),
];

export const planOptions = (): Option[] => [
  ...fileOptions('the objects to be applied'),
  repeated('--without-cluster <name>', 'as if this cluster had failed'),
  option('--offline', 'use no control plane: the Clusters are among the files'),
  repeated('--base <source>', 'offline, take these files as already applied'),
  option('-n, --namespace <name>', "for objects that name none (default: the kubeconfig's)"),
  output(),
  ...clientOptions(),
];

const podChoice = () => [
  repeated('--cluster <name>', 'only on this cluster'),
  option('-l, --selector <labels>', 'only pods with these labels'),
  ...workloadOptions(),
];

export const podsOptions = (): Option[] => [allNamespaces(), output('wide'), ...podChoice()];

export const logsOptions = (): Option[] => [
  option('-c, --container <name>', "the container (default: the pod's first)"),
  option('-f, --follow', 'go on printing what these pods log'),
  option('-p, --previous', "the log of the container's last run"),
  option('--tail <lines>', "only so many of each pod's last lines; -1 is all", (text) =>
    text === '-1' ? Infinity : parseCount(text),
  ),
  option('--since <duration>', 'only what is newer, such as 5m', parseInterval),
  option('--timestamps', 'head each line with its time'),
  ...podChoice(),
];

export const rolloutOptions = {
  history: () => [output(), ...workloadOptions()],
  status: () => [output(), option('-w, --watch', 'follow it until it is complete, or halts'), ...workloadOptions()],
  approve: () => [option('--stage <name>', 'the stage, if not the next that needs approval'), ...workloadOptions()],
  undo: () => [
    option('--to-revision <n>', 'the revision, if not the last that was completed', parseCount),
    ...workloadOptions(),
  ],
};
