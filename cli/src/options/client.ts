// The flags of the commands that talk to a control plane, or read files.
import { OPERATIONS } from '@flotilla/model';
import { parseCount, parseLabels, parseList, parseMilliseconds, parseSwitch } from '@flotilla/runtime';
import type { Option } from 'commander';
import { duration, option } from './option.ts';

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

export const drainOptions = (): Option[] => [
  duration('--wait', 'how long to wait for its workloads to leave; 0 does not', 30 * 60_000),
  ...clientOptions(),
];

export const workloadOptions = (): Option[] => [
  option('-n, --namespace <name>', "the workload's namespace (default: the kubeconfig's)"),
  ...clientOptions(),
];

export const rolloutOptions = {
  status: () => [option('-w, --watch', 'follow it until it is complete, or halts'), ...workloadOptions()],
  approve: () => [option('--stage <name>', 'the stage, if not the next that needs approval'), ...workloadOptions()],
  undo: () => [
    option('--to-revision <n>', 'the revision, if not the last that was completed', parseCount),
    ...workloadOptions(),
  ],
};
