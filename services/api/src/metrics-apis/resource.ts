// metrics.k8s.io: what the members' pods and nodes use.
import type { Clock } from '@flotilla/base';
import { agentOf } from '@flotilla/kinds/cluster';
import type { KubeObject } from '@flotilla/kube';
import type { KubeReader } from '@flotilla/kube-client';
import { type ExtensionApi, type ExtensionRequest, fieldFilterOf, present, presentList } from '@flotilla/kube-server';
import { typeOf } from '@flotilla/kube/kind';
import { type PodMetrics, readNodeMetrics, readPodMetrics, RESOURCE_METRICS } from '@flotilla/members';
import { columnsFor } from './columns.ts';
import { type Fleet, orNone } from './fleet.ts';
import { joined, theOnly, withQualifiedName } from './items.ts';
import { NODE_METRICS, POD_METRICS } from './kinds.ts';
import { namedTargetOf } from './target.ts';
import { isTopNode } from './top-node.ts';
import type { Visibility } from './visibility.ts';

const KINDS = [NODE_METRICS, POD_METRICS];
const RESOURCES = KINDS.map(({ plural: name, kind, namespaced, verbs = [] }) => ({ name, kind, namespaced, verbs }));

export function resourceMetrics(fleet: Fleet, visibility: Visibility, clock: Clock): ExtensionApi {
  async function pods(request: ExtensionRequest): Promise<KubeObject[]> {
    const [target, isVisible, isSelected] = [namedTargetOf(request), visibility(request), fieldFilterOf(request.query)];
    const { name, labelSelector } = target;
    function podsIn(namespace: string | undefined, member: KubeReader, signal: AbortSignal) {
      const path = namespace ? ['namespaces', namespace, 'pods'] : ['pods'];
      const items = readPodMetrics(member, { path, name, labelSelector }, signal);
      return name ? orNone(items) : items;
    }
    const answers = await fleet.ask(request, target, async (member, signal, cluster) => {
      // An agent that has rights to only some namespaces cannot list across them.
      const limits = request.namespace || !cluster ? undefined : agentOf(cluster)?.namespaces;
      const lists: (readonly PodMetrics[])[] = [];
      for (const namespace of limits ?? [request.namespace]) lists.push(await podsIn(namespace, member, signal));
      return lists.flat().filter((item) => isVisible(item.metadata.namespace) && isSelected(item));
    });
    return joined(typeOf(POD_METRICS), answers);
  }

  async function nodes(request: ExtensionRequest): Promise<KubeObject[]> {
    const [target, isSelected] = [namedTargetOf(request), fieldFilterOf(request.query)];
    const { name, labelSelector } = target;
    const answers = await fleet.ask(request, target, async (member, signal) => {
      const items = readNodeMetrics(member, { path: ['nodes'], name, labelSelector }, signal);
      return (await (name ? orNone(items) : items)).filter(isSelected);
    });
    const found = joined(typeOf(NODE_METRICS), answers);
    return isTopNode(request.command) ? found.map(withQualifiedName) : found;
  }

  return {
    apiVersion: RESOURCE_METRICS,
    kinds: KINDS,
    resources: () => RESOURCES,
    async read(request) {
      const { plural, namespace, name, subresource } = request;
      const [isOfPods, isOfNodes] = [
        plural === 'pods' && Boolean(namespace ?? !name),
        plural === 'nodes' && !namespace,
      ];
      if (subresource || !(isOfPods || isOfNodes)) return undefined;
      const items = await (isOfPods ? pods : nodes)(request);
      const kind = typeOf(isOfPods ? POD_METRICS : NODE_METRICS);
      const form = { ...request, ports: { clock }, kind, columns: columnsFor(items) };
      return name ? present(form, theOnly(items, isOfPods ? 'pod' : 'node', name)) : presentList(form, items, {});
    },
  };
}
