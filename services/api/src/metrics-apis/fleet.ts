// Puts a request to the members, and accounts for those that are missing from the answer.
import { ignoring } from '@flotilla/base';
import { compareText } from '@flotilla/base/json';
import { metricsIn } from '@flotilla/controller';
import { Cluster, isUp, takesNamespace } from '@flotilla/kinds/cluster';
import type { KubeReader } from '@flotilla/kube-client';
import type { ExtensionRequest } from '@flotilla/kube-server';
import type { MemberClients } from '@flotilla/members';
import type { Ports } from '@flotilla/runtime';
import { Counter, Histogram } from 'prom-client';
import { type Answer, fanOut, type Gap } from '../members/fan-out.ts';
import { gapWarnings } from '../members/gap-warnings.ts';
import type { Target } from './target.ts';

export interface Fleet {
  ask<T>(
    request: ExtensionRequest,
    target: Target,
    read: (member: KubeReader, signal: AbortSignal, cluster: Cluster | undefined) => Promise<readonly T[]>,
  ): Promise<Answer<T>[]>;
}

export function openFleet(ports: Ports<'cache' | 'clock' | 'log' | 'metrics'>, clientOf: MemberClients): Fleet {
  const { cache, clock, log, metrics } = ports;
  const clusters = cache.view(Cluster);
  const about = metricsIn(metrics.registry, 'metrics_api_');
  const duration = new Histogram({
    ...about('duration_seconds', 'How long the members took to answer a request to a metrics API', 'api'),
    buckets: [0.025, 0.1, 0.25, 1, 2.5, 5, 10, 15],
  });
  const missing = new Counter(
    about('missing_total', 'Answers of the metrics APIs that left a cluster out', 'cluster', 'reason'),
  );

  function report({ apiVersion, warnings }: ExtensionRequest, gaps: readonly Gap[]): void {
    for (const warning of gapWarnings(gaps)) warnings.add(warning);
    for (const { cluster, reason, error } of gaps) {
      missing.inc({ cluster, reason });
      if (error) log.debug({ cluster, apiVersion, err: error }, 'cannot read metrics');
    }
  }

  return {
    async ask(request, { includes }, read) {
      const { apiVersion, namespace, signal } = request;
      const names = clusters
        .values()
        .filter((cluster) => !namespace || takesNamespace(cluster, namespace))
        .map(({ metadata }) => metadata.name)
        .filter(includes)
        .sort(compareText);
      const isReady = (name: string) => isUp(clusters.get(name));
      const down = names.filter((name) => !isReady(name)).map((cluster): Gap => ({ cluster, reason: 'not_ready' }));
      const startedAt = clock.monotonic();
      const { answers, gaps } = await fanOut(
        clock,
        names.filter(isReady),
        (name, deadline) => read(clientOf(name), deadline, clusters.get(name)),
        signal,
      );
      // A client that has gone says nothing about the members.
      if (signal.aborted) return answers;
      duration.observe({ api: apiVersion }, (clock.monotonic() - startedAt) / 1000);
      report(request, [...down, ...gaps]);
      return answers;
    },
  };
}

/** For a 404 that means that the member has no such object or metric. */
export async function orNone<T>(items: Promise<readonly T[]>): Promise<readonly T[]> {
  return (await items.catch(ignoring('NotFound'))) ?? [];
}
