// metrics.k8s.io
import { FlotillaError, timestamp } from '@flotilla/base';
import { stringAt } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { formatAmounts, parseAmounts, sumAmounts } from '@flotilla/kube/resources';
import type { ExtensionApi, ExtensionRequest } from '@flotilla/kube-server';
import type { View } from '@flotilla/runtime';
import { type Readings, selectedBy, WINDOW_SECONDS } from './readings.ts';

const apiVersion = 'metrics.k8s.io/v1beta1';
const IDLE = parseAmounts({ cpu: 0, memory: 0 });
const RESOURCES = [
  { name: 'nodes', kind: 'NodeMetrics', namespaced: false, verbs: ['get', 'list'] },
  { name: 'pods', kind: 'PodMetrics', namespaced: true, verbs: ['get', 'list'] },
];

export function resourceMetrics({ clock, namespaces, samplesIn }: Readings, nodes: View<KubeObject>): ExtensionApi {
  const podMetrics = ({ namespace }: ExtensionRequest) =>
    (namespace ? samplesIn(namespace) : namespaces().flatMap(samplesIn))
      .filter(({ containers }) => containers.length > 0)
      .map(({ pod, containers }) => ({ of: pod.metadata, figures: { containers } }));

  function nodeMetrics() {
    const samples = namespaces().flatMap(samplesIn);
    return nodes.values().map(({ metadata }) => {
      const onNode = samples.filter(({ pod }) => stringAt(pod, 'spec', 'nodeName') === metadata.name);
      return {
        of: metadata,
        figures: { usage: formatAmounts(sumAmounts([IDLE, ...onNode.map(({ usage }) => usage)])) },
      };
    });
  }

  return {
    apiVersion,
    resources: () => (namespaces().length > 0 ? RESOURCES : []),
    read(request) {
      const { plural, name, subresource } = request;
      const kind = RESOURCES.find((one) => one.name === plural)?.kind;
      if (!kind || subresource) return undefined;
      const [isSelected, now] = [selectedBy(request), timestamp(clock.now())];
      const items = (plural === 'pods' ? podMetrics(request) : nodeMetrics())
        .filter(({ of }) => isSelected(of))
        .map(({ of, figures }) => ({
          metadata: { name: of.name, namespace: of.namespace, labels: of.labels, creationTimestamp: now },
          timestamp: now,
          window: `${WINDOW_SECONDS}s`,
          ...figures,
        }));
      if (!name) return { apiVersion, kind: `${kind}List`, metadata: {}, items };
      if (!items[0]) throw new FlotillaError('NotFound', `${plural}.metrics.k8s.io "${name}" not found`);
      return { apiVersion, kind, ...items[0] };
    },
  };
}
