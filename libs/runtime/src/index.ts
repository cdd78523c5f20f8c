// What a process gives its services: caches over the store, leases, controllers, logs, metrics and health.
// A service takes `Ports`. Only what wires a process together imports `@flotilla/runtime/process`.
export { type Address, formatAddress, isWildcard, listening } from './address.ts';
export { drained } from './backpressure.ts';
export { backupReportsIn, type BackupSchedule, scheduleBackups } from './backups.ts';
export { BulkWrites } from './bulk-writes.ts';
export { Cache } from './cache/cache.ts';
export { DynamicView, followCatalog } from './cache/dynamic-view.ts';
export { type QuotaUse, quotaUseIn } from './cache/quota-use.ts';
export { referencedView } from './cache/referenced.ts';
export { customRulesIn, ruleChangesIn } from './cache/rule-changes.ts';
export { keysUnder, namesOnly } from './cache/selection.ts';
export {
  indexBindingsByTemplate,
  indexCollectedSlices,
  indexDispatchedSlices,
  indexExportWorks,
  indexImportedSlices,
  indexPoliciesByTemplate,
  indexScalersByTarget,
  indexSharingByTemplate,
  indexWorksByBinding,
  oncePerCache,
} from './cache/shared-indexes.ts';
export { type Index, View } from './cache/view.ts';
export { createLogger, LOG_LEVELS, type Logger, type LogLevel } from './log.ts';
export { type Effect, Manager, type ReconcileContext, type StoreController } from './manager.ts';
export type { Ports } from './ports.ts';
export { probesOf, serveProbes } from './probes.ts';
export { roundRobin, type Replica, replicasOf, reportOf } from './replicas.ts';
export { type Service, SERVICES } from './services.ts';
export { LEASE_RENEWAL_MS, LEASE_TTL_MS, PARTITIONS, Sharding } from './sharding.ts';
export { STORAGE_MEASURES, type StorageAmount } from './storage/amount.ts';
export { CAP_ANNOTATIONS, faultsInCap, mayBeCapped, parseCap, type StorageSettings } from './storage/cap.ts';
export { openStorageCaps, type StorageCaps } from './storage/storage-caps.ts';
export { recordTimelines } from './timeline/recorder.ts';
