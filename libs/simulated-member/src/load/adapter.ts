// custom.metrics.k8s.io and external.metrics.k8s.io. A simulated metric has no labels, so any selector of them matches it.
import { FlotillaError, timestamp } from '@flotilla/base';
import { identityOf, type ObjectReference, referenceTo } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { collectionOf, type Kind, typeOf } from '@flotilla/kube/kind';
import { formatCanonically } from '@flotilla/kube/resources';
import type { ExtensionApi, ExtensionRequest, ExtensionResource } from '@flotilla/kube-server';
import type { DynamicView } from '@flotilla/runtime';
import type { Load } from './load.ts';
import { type Readings, selectedBy, WINDOW_SECONDS } from './readings.ts';
import { isResourceMetric } from './samples.ts';

interface Measured {
  readonly object: ObjectReference;
  readonly amount: bigint;
}

const noSuchMetric = (metric: string, of: string) =>
  new FlotillaError('NotFound', `the server could not find the metric ${metric} for ${of}`);

const listed = (kind: string, names: readonly string[]): ExtensionResource[] =>
  [...new Set(names)].map((name) => ({ name, kind, namespaced: !name.startsWith('namespaces/'), verbs: ['get'] }));

const customFiguresOfPods = ({ pods }: Load) => pods.filter(({ metric }) => !isResourceMetric(metric));

export function customMetrics(readings: Readings, objects: DynamicView): ExtensionApi {
  const { clock, namespaces, loadOf, samplesIn } = readings;
  const [apiVersion, listKind] = ['custom.metrics.k8s.io/v1beta2', 'MetricValueList'];
  const kindNamed = (resource: string): Kind | undefined => objects.catalog().named(resource)[0];

  function ofPods(request: ExtensionRequest, namespace: string, metric: string): Measured[] | undefined {
    if (!customFiguresOfPods(loadOf(namespace)).some((one) => one.metric === metric)) return undefined;
    const isSelected = selectedBy(request);
    return samplesIn(namespace).flatMap(({ pod, custom }) => {
      const amount = custom.get(metric);
      return amount !== undefined && isSelected(pod.metadata) ? { object: referenceTo(pod), amount } : [];
    });
  }

  /** An object need not exist, and then has no labels. */
  function ofObjects(request: ExtensionRequest, namespace: string, metric: string): Measured[] | undefined {
    const kind = kindNamed(request.plural);
    const figures = loadOf(namespace).objects.filter((one) => one.metric === metric && one.resource === kind?.plural);
    if (!kind || figures.length === 0) return undefined;
    const isSelected = selectedBy(request);
    return figures.flatMap(({ name, amount }) => {
      const object = { ...typeOf(kind), namespace: kind.namespaced ? namespace : undefined, name };
      return isSelected(objects.find(identityOf(object))?.object.metadata ?? { name }) ? { object, amount } : [];
    });
  }

  const namesIn = (load: Load) => [
    ...customFiguresOfPods(load).map(({ metric }) => `pods/${metric}`),
    ...load.objects.flatMap(({ resource, metric }) => {
      const kind = kindNamed(resource);
      return kind ? `${collectionOf(kind)}/${metric}` : [];
    }),
  ];

  return {
    apiVersion,
    resources: () => listed(listKind, namespaces().map(loadOf).flatMap(namesIn)),
    read(asked) {
      const { namespace = '' } = asked;
      // A namespace's own are at `namespaces/NAME/metrics/METRIC`.
      const isOfNamespace = asked.plural === 'metrics' && !asked.subresource;
      const request = isOfNamespace ? { ...asked, plural: builtIn.Namespace.plural, name: namespace } : asked;
      const metric = isOfNamespace ? asked.name : asked.subresource;
      if (!metric) return undefined;
      const values =
        (request.plural === 'pods' ? ofPods(request, namespace, metric) : undefined) ??
        ofObjects(request, namespace, metric);
      if (!values || (values.length === 0 && request.name !== '*')) throw noSuchMetric(metric, request.plural);
      const items = values.map(({ object, amount }) => ({
        describedObject: object,
        metric: { name: metric },
        timestamp: timestamp(clock.now()),
        windowSeconds: WINDOW_SECONDS,
        value: formatCanonically(amount, 'decimal'),
      }));
      return { apiVersion, kind: listKind, metadata: {}, items };
    },
  };
}

export function externalMetrics({ clock, namespaces, loadOf }: Readings): ExtensionApi {
  const [apiVersion, kind] = ['external.metrics.k8s.io/v1beta1', 'ExternalMetricValueList'];
  const namesIn = (namespace: string) => loadOf(namespace).external.map(({ metric }) => metric);
  return {
    apiVersion,
    resources: () => listed(kind, namespaces().flatMap(namesIn)),
    read({ namespace, plural: metricName, name }) {
      if (!namespace || name) return undefined;
      const figure = loadOf(namespace).external.find(({ metric }) => metric === metricName);
      if (!figure) throw noSuchMetric(metricName, `namespace ${namespace}`);
      const value = formatCanonically(figure.amount, 'decimal');
      const item = { metricName, metricLabels: {}, timestamp: timestamp(clock.now()), value };
      return { apiVersion, kind, metadata: {}, items: [item] };
    },
  };
}
