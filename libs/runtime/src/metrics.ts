import { createControllerMetrics } from '@flotilla/controller';
import { collectDefaultMetrics, Counter, Gauge, Registry } from 'prom-client';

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
    ...createControllerMetrics(registry),
    partitionsHeld: new Gauge(about('partitions_held', 'Partitions that this process holds', 'service')),
    requests: new Counter(about('requests_total', 'REST requests', 'method', 'code')),
    rpcs: new Counter(about('rpcs_total', 'RPCs served', 'method', 'code')),
  };
}

export type Metrics = ReturnType<typeof createMetrics>;
