import { Counter, Gauge, Histogram, type Registry } from 'prom-client';

const buckets = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10];

/** Gives the options for a metric in this registry, whose name is `flotilla_`, the prefix and its own. */
export const metricsIn =
  (registry: Registry, prefix = '') =>
  <Label extends string = never>(name: string, help: string, ...labelNames: Label[]) => ({
    name: `flotilla_${prefix}${name}`,
    help,
    labelNames,
    registers: [registry],
  });

export function createControllerMetrics(registry: Registry) {
  const about = <Label extends string = never>(name: string, help: string, ...more: Label[]) =>
    metricsIn(registry)<Label | 'controller'>(name, help, 'controller', ...more);
  return {
    reconciles: new Counter(about('reconciles_total', 'Reconciles by result', 'result')),
    reconcileSeconds: new Histogram({ ...about('reconcile_seconds', 'Time for a reconcile'), buckets }),
    finalErrors: new Counter(
      about('reconcile_final_errors_total', 'Errors that are not retried until an input changes'),
    ),
    timeouts: new Counter(about('reconcile_timeouts_total', 'Reconciles that were given up at their deadline')),
    queueLength: new Gauge(about('queue_length', 'Keys waiting to be reconciled')),
  };
}

export type ControllerMetrics = ReturnType<typeof createControllerMetrics>;
