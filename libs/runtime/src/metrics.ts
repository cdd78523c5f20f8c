import { createControllerMetrics, metricsIn } from '@flotilla/controller';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

const REQUEST_BUCKETS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 15];

interface Sample<Label extends string> {
  readonly labels: Record<Label, string>;
  readonly value: number;
}

export function createMetrics() {
  const registry = new Registry();
  const about = metricsIn(registry);
  return {
    registry,
    includeProcess: () => collectDefaultMetrics({ register: registry }),
    ...createControllerMetrics(registry),
    partitionsHeld: new Gauge(about('partitions_held', 'Partitions that this process holds', 'service')),
    credentialsExpiration: new Gauge(
      about(
        'cluster_credentials_expiration_timestamp_seconds',
        "When the first of a cluster's tokens expires",
        'cluster',
      ),
    ),
    credentialsExpiring: new Gauge(
      about('cluster_credentials_expiring', "1 if a cluster's tokens need someone to renew them", 'cluster'),
    ),
    /** A gauge that is worked out at each scrape. `read` gives one set of labels for each thing that it counts. */
    countAtScrape<Label extends string>(
      name: string,
      help: string,
      labels: Label[],
      read: () => Record<Label, string>[],
    ) {
      new Gauge({
        ...about(name, help, ...labels),
        collect() {
          this.reset();
          for (const one of read()) this.inc(one);
        },
      });
    },
    /** The same, for figures that are not counts. */
    measureAtScrape<Label extends string>(
      name: string,
      help: string,
      labels: readonly Label[],
      read: () => Sample<Label>[] | Promise<Sample<Label>[]>,
    ) {
      new Gauge({
        ...about(name, help, ...labels),
        async collect() {
          const samples = await read();
          this.reset();
          // A gauge with no labels would otherwise show 0 for what is not known.
          if (labels.length === 0) this.remove({});
          for (const one of samples) this.set(one.labels, one.value);
        },
      });
    },
    storageRefusals: new Counter(
      about('storage_cap_refusals_total', "Writes refused for a namespace's cap", 'measure'),
    ),
    worksRendered: new Counter(about('works_rendered_total', 'Works whose manifests were rendered')),
    requests: new Counter(about('requests_total', 'REST requests', 'method', 'code')),
    requestSeconds: new Histogram({
      ...about('request_seconds', "Time for a request to Kubernetes' API, other than a watch", 'operation'),
      buckets: REQUEST_BUCKETS,
    }),
    rpcs: new Counter(about('rpcs_total', 'RPCs served', 'method', 'code')),
  };
}

export type Metrics = ReturnType<typeof createMetrics>;
