import { metricsIn } from '@flotilla/controller';
import type { Ports } from '@flotilla/runtime';
import { Counter, Gauge, Histogram } from 'prom-client';

export function viewMetrics({ metrics }: Ports<'metrics'>) {
  const about = metricsIn(metrics.registry);
  return {
    duration: new Histogram({
      ...about('fleet_view_duration_seconds', 'How long the fleet view took to begin its answer', 'operation'),
      buckets: [0.025, 0.1, 0.25, 1, 2.5, 5, 10, 15],
    }),
    missing: new Counter(about('fleet_view_missing_total', 'Answers that left a cluster out', 'cluster', 'reason')),
    watches: new Gauge(about('fleet_view_watches', 'Open watches of the fleet view')),
  };
}
