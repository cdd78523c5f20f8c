import type { Replies } from '@flotilla/api';
import { counted, ignoring } from '@flotilla/base';
import { describeTaint } from '@flotilla/kinds/cluster';
import { ageOf } from '@flotilla/kube/kind';
import { parseQuantity } from '@flotilla/kube/resources';
import { Api } from '../client/api.ts';
import type { WorkloadOptions } from '../client/workload.ts';
import type { CommandSpec } from '../command-line/command.ts';
import { flag } from '../command-line/flag.ts';
import { describeObject, type OutputOptions, paint, print, printable, styleOf } from '../terminal/output.ts';
import { type Cell, formatTable } from '../terminal/table.ts';
import { allNamespacesFlag, kubeconfigFlags, outputFlag } from './flags.ts';

type ClusterItem = Replies['clusters']['items'][number];

const MAX_TROUBLES = 10;
const PAGE_SIZE = 1000;

function used({ room: { allocatable, free } }: ClusterItem, resource: string): string {
  const [all = 0, left = 0] = [allocatable, free].map((amounts) => Number(parseQuantity(amounts[resource] ?? 0)));
  return all > 0 ? `${Math.round((100 * (all - left)) / all)}%` : '';
}

const ago = (time: string) => `${ageOf(time, Date.now())} ago`;

function statusCell({ statuses }: ClusterItem): Cell {
  const style = statuses.includes('NotReady') ? 'red' : statuses.every((one) => one === 'Ready') ? 'green' : 'yellow';
  return { text: statuses.join(','), style };
}

const withLeaving = (all: number, leaving: number) => (leaving > 0 ? `${all} (${leaving} leaving)` : String(all));

function healthNote({ reason, message = 'it has not been probed yet', lastSeenTime }: ClusterItem): string | undefined {
  if (reason === 'Ready') return undefined;
  const cause = reason === 'Recovering' ? 'it answers again, and is not Ready yet' : message;
  return lastSeenTime ? `${cause}; its figures are from ${ago(lastSeenTime)}` : cause;
}

const drainNote = ({ moved, remaining, stuck }: NonNullable<ClusterItem['drain']>) =>
  remaining > 0 && `drain: ${moved} of ${moved + remaining} have left${stuck > 0 ? `, and ${stuck} cannot` : ''}`;

const clusterRow = (cluster: ClusterItem) => [
  cluster.name,
  statusCell(cluster),
  cluster.kubernetesVersion ?? '',
  used(cluster, 'cpu'),
  used(cluster, 'memory'),
  withLeaving(cluster.holds.bindings, cluster.leaving.bindings),
  withLeaving(cluster.holds.replicas, cluster.leaving.replicas),
  [
    cluster.drain && drainNote(cluster.drain),
    [...cluster.taints.map(describeTaint), ...(cluster.remedyActions ?? []).map((action) => `remedy:${action}`)].join(
      ' ',
    ),
    healthNote(cluster),
    cluster.credentials?.warning?.message,
    cluster.agent?.capacityWarning,
  ]
    .filter(Boolean)
    .join('; '),
];

const agentRow = ({
  name,
  agent: { version = '', lastContactTime, expirationTime = '', namespaces } = {},
}: ClusterItem) => [
  name,
  version,
  lastContactTime ? ago(lastContactTime) : 'never',
  expirationTime,
  namespaces?.join(',') ?? 'all',
];

async function allClusters(api: Api, from?: string): Promise<ClusterItem[]> {
  const page = await api.ask('clusters', { limit: PAGE_SIZE, continue: from });
  return [...page.items, ...(page.continue ? await allClusters(api, page.continue) : [])];
}

/** Shows what the caller may see. Without the right to every namespace, that is the kubeconfig's. */
async function status(options: WorkloadOptions & OutputOptions & { readonly allNamespaces?: boolean }): Promise<void> {
  const api = await Api.open(options);
  const { seesClusters, seesEverywhere, namespaces, warnings = [] } = await api.ask('session', {});
  const home = namespaces.length === 1 ? namespaces[0] : api.namespace;
  const namespace = options.allNamespaces ? undefined : (options.namespace ?? (seesEverywhere ? undefined : home));
  const [clusters, workloads, services] = await Promise.all([
    seesClusters ? allClusters(api) : undefined,
    api.ask('workloads', { namespace, limit: options.output ? PAGE_SIZE : MAX_TROUBLES }),
    api.ask('services', { available: false }).catch(ignoring('Forbidden')),
  ]);
  const troubles = workloads.items.filter(({ state }) => state !== 'Healthy');
  const pulling = clusters?.filter(({ mode }) => mode === 'Pull') ?? [];
  const servicesDown = services?.items.map(({ name }) => name) ?? [];
  const counts = Object.entries(workloads.counts).filter(([, count]) => count > 0);
  const unlisted = workloads.total - (workloads.counts.Healthy ?? 0) - troubles.length;

  print(
    {
      clusters,
      workloads: { namespace, total: workloads.total, counts: workloads.counts, troubles },
      servicesDown,
      warnings,
    },
    options,
    () => [
      ...warnings.map((warning) => paint('red', `${warning}.`)),
      servicesDown.length > 0 && paint('red', `Not running: the ${servicesDown.join(', ')} service.`),
      clusters &&
        (clusters.length > 0
          ? formatTable(
              ['CLUSTER', 'STATE', 'VERSION', 'CPU', 'MEMORY', 'WORKLOADS', 'REPLICAS', 'NOTES'],
              clusters.map(clusterRow),
            )
          : 'No cluster has joined: see flotilla join --help.'),
      pulling.length > 0 &&
        formatTable(['AGENT OF', 'VERSION', 'LAST CONTACT', 'EXPIRES', 'NAMESPACES'], pulling.map(agentRow)),
      `${counted(workloads.total, 'workload')}${namespace ? ` in ${printable(namespace)}` : ''}${counts.length > 0 ? ': ' : ''}${counts.map(([state, count]) => paint(styleOf(state), `${count} ${state}`)).join(', ')}`,
      troubles.length > 0 &&
        formatTable(
          ['NAMESPACE', 'WORKLOAD', 'STATE', 'WHY'],
          troubles.map(({ workload, state, message }) => [
            workload.namespace ?? '',
            describeObject(workload),
            { text: state, style: styleOf(state) },
            message,
          ]),
        ),
      troubles.length > 0 &&
        `${unlisted > 0 ? `And ${unlisted} more, which -o wide lists. ` : ''}flotilla explain KIND/NAME says what to do.`,
    ],
  );
}

export const statusCommand: CommandSpec = {
  usage: 'status',
  description: 'show the fleet at a glance',
  flags: [
    flag('-n, --namespace <name>', 'only the workloads there (default: all that you may see)'),
    allNamespacesFlag,
    outputFlag('wide'),
    ...kubeconfigFlags,
  ],
  examples: ['', '-n shop -o json'],
  run: status,
};
