// Pods on the members, read through the cluster proxy with the caller's own rights.
import { FlotillaError, hasCode, messageOf } from '@flotilla/base';
import { compareText, listAt } from '@flotilla/base/json';
import { type Binding, destinationsOf, ResourceBinding } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import type { KubeObject } from '@flotilla/kube';
import { pathOf } from '@flotilla/kube-client';
import { builtIn } from '@flotilla/kube/built-in';
import { JOB_NAME, podSelectorOf } from '@flotilla/rules/pods';
import { describeObject, printable } from '../terminal/output.ts';
import { Api } from './api.ts';
import { throughProxy } from './member.ts';
import { withQuery } from './query.ts';
import { findWorkload, pathToTemplate, type WorkloadOptions } from './workload.ts';

export interface PodOptions extends WorkloadOptions {
  readonly allNamespaces?: boolean;
  readonly selector?: string;
  readonly cluster?: readonly string[];
}

export interface MemberPod {
  readonly cluster: string;
  readonly pod: KubeObject;
}

/** One cluster's failure is reported, and hides no other's answer. */
export function reportFailure(place: string, error: unknown): void {
  if (!(error instanceof FlotillaError)) throw error;
  console.error(printable(`error: ${place}: ${messageOf(error.cause instanceof FlotillaError ? error.cause : error)}`));
  process.exitCode = 1;
}

const clustersWith = (binding: Binding) => [
  ...destinationsOf(binding),
  ...(binding.status?.aggregatedStatus?.map(({ clusterName }) => clusterName) ?? []),
];

/** Someone who may not list the clusters gets those that their namespace has anything on. */
async function clustersFor(api: Api, namespace: string | undefined): Promise<string[]> {
  try {
    return (await api.list(Cluster)).map(({ metadata }) => metadata.name);
  } catch (error) {
    if (!hasCode(error, 'Forbidden') || !namespace) throw error;
    return [...new Set((await api.list(ResourceBinding, namespace)).flatMap(clustersWith))];
  }
}

async function whereToLook(words: readonly string[], options: PodOptions) {
  if (words.length === 0) {
    const api = await Api.open(options);
    const namespace = options.allNamespaces ? undefined : (options.namespace ?? api.namespace);
    return { api, clusters: options.cluster ?? (await clustersFor(api, namespace)), labels: [], namespace };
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
  const clusters = options.cluster ?? [...new Set(clustersWith(binding))];
  // The parts of a divided Job have names of their own.
  const names = new Set([resource.name, ...(binding.status?.job?.parts?.flatMap(({ name }) => name ?? []) ?? [])]);
  const terms =
    names.size > 1 ? [`${JOB_NAME} in (${[...names].join()})`] : Object.entries(labels).map((pair) => pair.join('='));
  return { api, clusters, labels: terms, namespace: resource.namespace };
}

export async function findPods(
  words: readonly string[],
  options: PodOptions,
): Promise<{ api: Api; pods: MemberPod[] }> {
  const { api, clusters, labels, namespace } = await whereToLook(words, options);
  const labelSelector = [...labels, options.selector].filter(Boolean).join();
  const path = withQuery(pathOf(builtIn.Pod, { namespace }), { labelSelector });
  const lists = clusters.toSorted(compareText).map(async (cluster) => {
    const list = await api
      .request('GET', throughProxy(cluster, path))
      .catch((error: unknown) => reportFailure(cluster, error));
    return listAt(list, 'items').map((pod) => ({ cluster, pod: pod as KubeObject }));
  });
  const pods = (await Promise.all(lists)).flat();
  if (pods.length === 0 && !process.exitCode) {
    console.error(`No pods found on ${clusters.join(', ') || 'any cluster'}.`);
  }
  return { api, pods };
}
