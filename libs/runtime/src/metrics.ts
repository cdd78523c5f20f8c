import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

const buckets = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10];

export function createMetrics() {
  const registry = new Registry();
  const about = <Label extends string>(name: string, help: string, ...labelNames: Label[]) => ({
    name: `flotilla_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  return {
    registry,
    includeProcess: () => collectDefaultMetrics({ register: registry }),
    reconciles: new Counter(about('reconciles_total', 'Reconciles by result', 'controller', 'result')),
    reconcileSeconds: new Histogram({ ...about('reconcile_seconds', 'Time for a reconcile', 'controller'), buckets }),
    queueLength: new Gauge(about('queue_length', 'Keys waiting to be reconciled', 'controller')),
    partitionsHeld: new Gauge(about('partitions_held', 'Partitions that this process holds', 'service')),
    requests: new Counter(about('requests_total', 'REST requests', 'method', 'code')),
    rpcs: new Counter(about('rpcs_total', 'RPCs served', 'method', 'code')),
  };
}
