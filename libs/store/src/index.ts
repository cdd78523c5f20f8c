// The store: its contract, Redis and memory behind it, objects over it, and backups.
export * from './backup/backup.ts';
export * from './backup/file.ts';
export * from './backup/restore.ts';
export * from './backup/take.ts';
export * from './client-writes.ts';
export * from './contract.ts';
export { entryOf } from './entries.ts';
export { fenced } from './logged-store.ts';
export * from './memory-store.ts';
export * from './object-events.ts';
export * from './objects.ts';
export * from './operations.ts';
export * from './redis/ports.ts';
export * from './redis/private-redis.ts';
export * from './redis/redis-store.ts';
export { encryptingEnvelope, sealWithCurrentKey } from './redis/encryption.ts';
export { upgradeStore } from './redis/upgrade.ts';
export { isSealed } from './redis/whole-entries.ts';
