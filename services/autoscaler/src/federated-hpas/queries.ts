// What one pass asks the members about one namespace. Autoscalers with the same question share one request.
import { FlotillaError, ignoring } from '@flotilla/base';
import { stringAt } from '@flotilla/base/json';
import {
  groupKindOf,
  type KubeObject,
  type LabelSelector,
  formatLabelSelector,
  type ObjectType,
  splitApiVersion,
} from '@flotilla/kube';
import { collectionOf, type Kind } from '@flotilla/kube/kind';
import { pathOf } from '@flotilla/kube-client';
import {
  type CustomValue,
  type MemberClients,
  readCustomMetrics,
  readExternalMetrics,
  readPodMetrics,
} from '@flotilla/members';
import type { Cluster } from '@flotilla/kinds/cluster';
import type { PodWatches } from './pod-watches.ts';
import { indexPods } from './pods.ts';

interface NamedMetric {
  readonly name: string;
  readonly selector?: LabelSelector;
}

export interface QueryPorts {
  readonly members: MemberClients;
  readonly podWatches: PodWatches;
  /** Throws unless the cluster is worth asking. */
  readonly readyCluster: (name: string) => Cluster;
}

/** As the custom metrics API names a kind, such as `ingresses.networking.k8s.io`. Nothing if the cluster does not serve it. */
function resourceOn({ status }: Cluster, type: ObjectType): string | undefined {
  const { group } = splitApiVersion(type.apiVersion);
  return status?.apiEnablements
    ?.filter(({ groupVersion }) => splitApiVersion(groupVersion).group === group)
    .flatMap(({ groupVersion, resources = [] }) =>
      resources
        .filter(({ kind }) => kind === type.kind)
        .map(({ name }) => collectionOf({ apiVersion: groupVersion, plural: name })),
    )[0];
}

const byName = (values: readonly CustomValue[]) => new Map(values.map((one) => [one.describedObject.name, one]));

/** Each query rejects if the member cannot be read. */
export function openQueries({ members, podWatches, readyCluster }: QueryPorts, namespace: string, signal: AbortSignal) {
  const asked = new Map<string, Promise<unknown>>();
  function once<T>(cluster: string, question: unknown, ask: () => Promise<T>): Promise<T> {
    const key = JSON.stringify([cluster, question]);
    const answer = asked.get(key) ?? Promise.resolve(cluster).then(readyCluster).then(ask);
    asked.set(key, answer);
    return answer as Promise<T>;
  }

  function custom(cluster: string, subjects: readonly string[], { name, selector = {} }: NamedMetric) {
    const query = {
      path: ['namespaces', namespace, ...subjects, name],
      metricLabelSelector: formatLabelSelector(selector),
    };
    return once(cluster, query, () => readCustomMetrics(members(cluster), query, signal).then(byName));
  }

  return {
    pods: (cluster: string) => once(cluster, 'pods', () => podWatches.read(cluster, namespace, signal).then(indexPods)),

    usage: (cluster: string) =>
      once(cluster, 'usage', async () => {
        const items = await readPodMetrics(members(cluster), { path: ['namespaces', namespace, 'pods'] }, signal).catch(
          ignoring('NotFound'),
        );
        if (!items) throw new FlotillaError('NotFound', 'it does not serve metrics.k8s.io');
        return new Map(items.map((item) => [item.metadata.name, item]));
      }),

    podsMetric: (cluster: string, metric: NamedMetric) => custom(cluster, ['pods', '*'], metric),

    /** Nothing if the cluster has no such object or metric. */
    async objectMetric(cluster: string, object: ObjectType & { readonly name: string }, metric: NamedMetric) {
      if (groupKindOf(object) === 'Namespace.') {
        // As in Kubernetes, an autoscaler is told only of its own namespace.
        const values = await custom(cluster, ['metrics'], metric).catch(ignoring('NotFound'));
        return [...(values?.values() ?? [])][0];
      }
      const resource = resourceOn(readyCluster(cluster), object);
      const values = resource ? await custom(cluster, [resource, '*'], metric).catch(ignoring('NotFound')) : undefined;
      return values?.get(object.name);
    },

    externalMetric(cluster: string, { name, selector = {} }: NamedMetric) {
      const query = { path: ['namespaces', namespace, name], labelSelector: formatLabelSelector(selector) };
      return once(
        cluster,
        query,
        async () => (await readExternalMetrics(members(cluster), query, signal).catch(ignoring('NotFound'))) ?? [],
      );
    },

    /** For a kind whose selector is in no field that its copies report. */
    async selector(cluster: string, kind: Kind, { metadata }: KubeObject) {
      const path = `${pathOf(kind, metadata)}/scale`;
      const scale = await once(cluster, path, () =>
        members(cluster).request('GET', path, { signal, retryWhenThrottled: false }),
      );
      return stringAt(scale, 'status', 'selector');
    },
  };
}

export type Queries = ReturnType<typeof openQueries>;
