export { drained } from './backpressure.ts';
export { Cache } from './cache/cache.ts';
export { followCatalog, Inventory } from './cache/inventory.ts';
export { indexBindingsByTemplate, indexPoliciesByTemplate, indexWorksByBinding } from './cache/shared-indexes.ts';
export type { Listener, ObjectChange } from './cache/table.ts';
export { type Index, View } from './cache/view.ts';
export {
  type Address,
  formatAddress,
  isWildcard,
  listening,
  parseAmount,
  parseCount,
  parseFraction,
  parseHostAndPort,
  parseInterval,
  parseLabels,
  parseList,
  parseMilliseconds,
  parsePort,
  parseSwitch,
  variableFor,
} from './config.ts';
export { Controller, type Effect, type Outcome, type Turn } from './controller.ts';
export { createLogger, LOG_LEVELS, type Logger, type LogLevel } from './log.ts';
export { LEASE_RENEWAL, LEASE_TTL, Ownership } from './ownership.ts';
export { probesOf, serveProbes } from './probes.ts';
export type { Lane } from './queue.ts';
export { inRotation, type Replica, replicasOf } from './replicas.ts';
export { Runtime } from './runtime.ts';
export { type Service, SERVICES } from './services.ts';
