// Pods on the members, read through the cluster proxy with the caller's own rights.
import { FlotillaError, messageOf } from '@flotilla/base';
import { compareText, listAt, numberAt, stringAt, valueAt } from '@flotilla/base/json';
import { destinationsOf } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { isTerminating, type KubeObject, withMarks } from '@flotilla/kube';
import { pathOf } from '@flotilla/kube-client';
import { builtIn } from '@flotilla/kube/built-in';
import { ageOf } from '@flotilla/kube/kind';
import { podSelectorOf } from '@flotilla/rules/pods';
import { Api } from '../client/api.ts';
import { findWorkload, pathToTemplate, type WorkloadOptions } from '../client/workload.ts';
import { describeObject, type OutputOptions, print, printable } from '../terminal/output.ts';
import { formatTable } from '../terminal/table.ts';

export interface PodOptions extends WorkloadOptions {
  readonly allNamespaces?: boolean;
  readonly selector?: string;
  readonly cluster?: readonly string[];
}

export interface MemberPod {
  readonly cluster: string;
  readonly pod: KubeObject;
}

export const throughProxy = (cluster: string, path: string): string =>
  `${pathOf(Cluster, { name: cluster })}/proxy${path}`;

/** One cluster's failure is reported, and hides no other's answer. */
export function warnOf(place: string, error: unknown): void {
  if (!(error instanceof FlotillaError)) throw error;
  console.error(printable(`error: ${place}: ${messageOf(error.cause instanceof FlotillaError ? error.cause : error)}`));
  process.exitCode = 1;
}

async function whereToLook(words: readonly string[], options: PodOptions) {
  if (words.length === 0) {
    const api = await Api.open(options);
    const clusters = options.cluster ?? (await api.list(Cluster)).map(({ metadata }) => metadata.name);
    return {
      api,
      clusters,
      labels: [],
      namespace: options.allNamespaces ? undefined : (options.namespace ?? api.namespace),
    };
  }
  if (options.allNamespaces) {
    throw new FlotillaError('BadRequest', 'a workload is in one namespace: give -n, and not -A');
  }
  const { api, binding } = await findWorkload(words, options);
  const { resource } = binding.spec;
  const template = (await api.request('GET', await pathToTemplate(api, binding))) as KubeObject;
  const labels = podSelectorOf(template);
  if (!labels) {
    throw new FlotillaError(
      'BadRequest',
      `${describeObject(resource)} does not say which pods are its own: try flotilla pods -l KEY=VALUE`,
    );
  }
  const reporting = binding.status?.aggregatedStatus?.map(({ clusterName }) => clusterName) ?? [];
  const clusters = options.cluster ?? [...new Set([...destinationsOf(binding), ...reporting])];
  return { api, clusters, labels: Object.entries(labels).map((pair) => pair.join('=')), namespace: resource.namespace };
}

export async function findPods(
  words: readonly string[],
  options: PodOptions,
): Promise<{ api: Api; pods: MemberPod[] }> {
  const { api, clusters, labels, namespace } = await whereToLook(words, options);
  const query = new URLSearchParams({ labelSelector: [...labels, options.selector].filter(Boolean).join() }).toString();
  const lists = clusters.toSorted(compareText).map(async (cluster) => {
    const list = await api
      .request('GET', throughProxy(cluster, `${pathOf(builtIn.Pod, { namespace })}?${query}`))
      .catch((error: unknown) => warnOf(cluster, error));
    return listAt(list, 'items').map((pod) => ({ cluster, pod: pod as KubeObject }));
  });
  const pods = (await Promise.all(lists)).flat();
  if (pods.length === 0 && !process.exitCode) {
    console.error(`No pods found on ${clusters.join(', ') || 'any cluster'}.`);
  }
  return { api, pods };
}

function phaseOf(pod: KubeObject): string {
  const containers = ['initContainerStatuses', 'containerStatuses'].flatMap((field) => listAt(pod, 'status', field));
  const trouble = containers.map((one) => stringAt(one, 'state', 'waiting', 'reason')).find(Boolean);
  const unplaced = listAt(pod, 'status', 'conditions')
    .map((one) => stringAt(one, 'reason'))
    .find((reason) => reason === 'Unschedulable');
  return isTerminating(pod)
    ? 'Terminating'
    : (trouble ?? unplaced ?? stringAt(pod, 'status', 'reason') ?? stringAt(pod, 'status', 'phase') ?? 'Pending');
}

function columnsOf(
  { cluster, pod }: MemberPod,
  { allNamespaces, output }: PodOptions & OutputOptions,
): Record<string, string> {
  const statuses = listAt(pod, 'status', 'containerStatuses');
  return {
    CLUSTER: cluster,
    ...(allNamespaces && { NAMESPACE: pod.metadata.namespace ?? '' }),
    NAME: pod.metadata.name,
    READY: `${statuses.filter((one) => valueAt(one, 'ready') === true).length}/${listAt(pod, 'spec', 'containers').length}`,
    STATUS: phaseOf(pod),
    RESTARTS: String(statuses.reduce<number>((sum, one) => sum + (numberAt(one, 'restartCount') ?? 0), 0)),
    AGE: ageOf(pod.metadata.creationTimestamp, Date.now()),
    ...(output === 'wide' && {
      IP: stringAt(pod, 'status', 'podIP') ?? '<none>',
      NODE: stringAt(pod, 'spec', 'nodeName') ?? '<none>',
    }),
  };
}

export async function showPods(words: string[], options: PodOptions & OutputOptions): Promise<void> {
  const { pods } = await findPods(words, options);
  const items = pods.map(({ cluster, pod }) =>
    withMarks({ ...pod, apiVersion: 'v1', kind: 'Pod' }, { annotations: { 'flotilla.dev/cluster': cluster } }),
  );
  const rows = pods.map((one) => columnsOf(one, options));
  if (rows.length === 0 && (options.output ?? 'wide') === 'wide') return;
  print({ apiVersion: 'v1', kind: 'List', items }, options, () => [
    formatTable(
      Object.keys(rows[0] ?? {}),
      rows.map((row) => Object.values(row)),
    ),
  ]);
}
