// external.metrics.k8s.io: metrics of things outside the clusters, such as a queue.
import { FlotillaError } from '@flotilla/base';
import type { ExtensionApi } from '@flotilla/kube-server';
import { combineSeries, EXTERNAL_METRICS, readExternalMetrics } from '@flotilla/members';
import { type Fleet, orNone } from './fleet.ts';
import type { MetricNames } from './names.ts';
import { targetOf } from './target.ts';
import type { Visibility } from './visibility.ts';

const KIND = 'ExternalMetricValueList';

function combinationIn(query: URLSearchParams): 'Max' | 'Sum' {
  const asked = query.get('combineSeries') ?? 'Max';
  if (asked === 'Max' || asked === 'Sum') return asked;
  throw new FlotillaError('BadRequest', `combineSeries must be Max or Sum, not "${asked}"`);
}

export const externalMetrics = (fleet: Fleet, visibility: Visibility, names: MetricNames): ExtensionApi => ({
  apiVersion: EXTERNAL_METRICS,
  resources: () => names.known().map((one) => ({ ...one, kind: KIND, verbs: ['get'] })),
  async read(request) {
    const { namespace, plural: metric, name, query } = request;
    if (!namespace || name) return undefined;
    visibility(request);
    const [target, across] = [targetOf(request), combinationIn(query)];
    const asked = { path: ['namespaces', namespace, metric], labelSelector: target.labelSelector };
    const answers = await fleet.ask(request, target, (member, signal) =>
      orNone(readExternalMetrics(member, asked, signal)),
    );
    const items = combineSeries(
      answers.map((answer) => answer.items),
      across,
    );
    if (items.length === 0) throw new FlotillaError('NotFound', `the server could not find the metric ${metric}`);
    return { apiVersion: EXTERNAL_METRICS, kind: KIND, metadata: {}, items };
  },
});
