import { metricsIn } from '@flotilla/controller';
import type { Ports } from '@flotilla/runtime';
import { Counter, Histogram } from 'prom-client';

export function autoscalerMetrics({ metrics: { registry } }: Ports<'metrics'>) {
  const about = metricsIn(registry, 'autoscaler_');
  return {
    passes: new Counter(about('passes_total', 'Passes of FederatedHPAs: up, down, unchanged or error', 'result')),
    passDelay: new Histogram({
      ...about('pass_delay_seconds', "From when a namespace's pass was due until it had ended"),
      buckets: [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 15, 30],
    }),
    replicaSyncs: new Counter(about('replica_syncs_total', "Times that a template's replicas were set to its copies'")),
    cronRuns: new Counter(about('cron_runs_total', "Runs of CronFederatedHPAs' rules: success or failure", 'result')),
  };
}

export type AutoscalerMetrics = ReturnType<typeof autoscalerMetrics>;
