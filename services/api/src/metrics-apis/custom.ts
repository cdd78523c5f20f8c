// custom.metrics.k8s.io: metrics that describe an object.
import { FlotillaError } from '@flotilla/base';
import { parseLabelSelector } from '@flotilla/kube';
import type { ExtensionApi, ExtensionRequest } from '@flotilla/kube-server';
import { CUSTOM_METRICS, type CustomValue, readCustomMetrics } from '@flotilla/members';
import { inV1beta1, valuesOfObjects, valuesOfPods } from './custom-values.ts';
import { type Fleet, orNone } from './fleet.ts';
import type { MetricNames } from './names.ts';
import { targetOf } from './target.ts';
import type { Visibility } from './visibility.ts';

const KIND = 'MetricValueList';

/** The better one first. */
export const CUSTOM_VERSIONS = [`${CUSTOM_METRICS}/v1beta2`, `${CUSTOM_METRICS}/v1beta1`];

/** A namespace's own metrics are at `namespaces/NAME/metrics/METRIC`, and others at `RESOURCE/NAME/METRIC`. */
function subjectOf({ namespace, plural, name, subresource }: ExtensionRequest) {
  if (subresource) return { resource: plural, metric: subresource };
  return namespace && plural === 'metrics' && name ? { resource: 'namespaces', metric: name } : undefined;
}

export function customMetrics(fleet: Fleet, visibility: Visibility, names: MetricNames): ExtensionApi[] {
  async function valuesFor(request: ExtensionRequest): Promise<CustomValue[]> {
    const { namespace, plural, name, subresource, query } = request;
    const [target, isVisible] = [targetOf(request), visibility(request)];
    const metricLabelSelector = query.get('metricLabelSelector') ?? '';
    // So that a mistake in it is a 400, and not a failure of every member.
    parseLabelSelector(metricLabelSelector);
    const path = [...(namespace ? ['namespaces', namespace] : []), plural, name, ...(subresource ? [subresource] : [])];
    const asked = { path, labelSelector: target.labelSelector, metricLabelSelector };
    const answers = await fleet.ask(request, target, async (member, signal) => {
      const values = await orNone(readCustomMetrics(member, asked, signal));
      return values.filter(({ describedObject }) => isVisible(describedObject.namespace));
    });
    // Adapters take the singular too.
    const isOfPods = /^pods?$/i.test(plural);
    return isOfPods ? valuesOfPods(answers) : valuesOfObjects(answers);
  }

  return CUSTOM_VERSIONS.map((apiVersion) => ({
    apiVersion,
    resources: () => names.known().map((one) => ({ ...one, kind: KIND, verbs: ['get'] })),
    async read(request) {
      const subject = subjectOf(request);
      if (!subject) return undefined;
      const values = await valuesFor(request);
      if (values.length === 0) {
        const { metric, resource } = subject;
        throw new FlotillaError('NotFound', `the server could not find the metric ${metric} for ${resource}`);
      }
      const items = apiVersion.endsWith('/v1beta1') ? values.map(inV1beta1) : values;
      return { apiVersion, kind: KIND, metadata: {}, items };
    },
  }));
}
