// What `flotilla doctor` makes of the facts about a control plane. It is pure: the api gathers the facts, and the command
// adds those of its own machine. Each check is a file in `checks`.
//
//   const checks = diagnose({ now, version, redis, backups, services, certificates, clusters });
//   // [{ name: 'redis-durability', state: 'Warning', findings: [{ reason: 'FsyncNotAlways', advice: '…' }] }, …]
export { unanswered } from './checks/api.ts';
export { checkBackups } from './checks/backups.ts';
export { checkRedisDurability } from './checks/redis-durability.ts';
export { leastOffsetMs } from './clock-offset.ts';
export { addLocalFacts, type Check, CHECK_NAMES, diagnose } from './diagnose.ts';
export { certificateFacts } from './expiry.ts';
export type * from './facts.ts';
export { CHECK_STATES, type CheckState, type Finding, mostSevere } from './finding.ts';
export { isRedisFull, redisMemoryIn } from './redis-figures.ts';
