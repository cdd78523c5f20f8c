import { counted } from '@flotilla/base';
import type { Facts, RedisFacts } from '../facts.ts';
import { failed, type Finding, orPassed, unknown, warning } from '../finding.ts';
import { NEEDS_REDIS } from './redis.ts';

const setting = (line: string) => `Run \`redis-cli CONFIG SET ${line}\`, and put \`${line}\` in its configuration.`;

function checkAppendOnly({ info, appendfsync }: RedisFacts): Finding | undefined {
  if (info.aof_enabled === '0') {
    const message = 'appendonly is off, so a restart of Redis loses every write since its last snapshot.';
    return failed('AppendOnlyOff', message, setting('appendonly yes'));
  }
  if (appendfsync === undefined || info.aof_enabled === undefined) {
    return unknown(
      'SettingsHidden',
      'This Redis does not show its settings, so it is not known whether each write is synced to disk.',
      "Check in its provider's settings that it has `appendonly yes` and `appendfsync always`, or let Flotilla's user run `CONFIG GET`.",
    );
  }
  if (appendfsync === 'always') return undefined;
  const message = `appendfsync is ${appendfsync}, so a crash of its machine can lose writes that were acknowledged.`;
  return warning('FsyncNotAlways', message, setting('appendfsync always'));
}

function checkEviction({ info: { maxmemory, maxmemory_policy: policy } }: RedisFacts): Finding | undefined {
  if (policy === 'noeviction') return undefined;
  const advice = setting('maxmemory-policy noeviction');
  if (policy === undefined) return unknown('SettingsHidden', 'This Redis does not show its eviction policy.', advice);
  // Flotilla's keys never expire, so a volatile policy spares them.
  return policy.startsWith('allkeys') && Number(maxmemory) > 0
    ? failed('EvictsKeys', `maxmemory-policy is ${policy}, so a full Redis deletes parts of the store.`, advice)
    : warning('EvictionPolicy', `maxmemory-policy is ${policy}, and only noeviction is safe for a store.`, advice);
}

function checkDisk({ info, diskWarning }: RedisFacts): (Finding | false)[] {
  const advice = "Read Redis's log. Usually its disk is full or read-only, or it lacks the memory to fork.";
  return [
    diskWarning !== undefined && warning('DiskLow', `${diskWarning}.`, 'Free some space there.'),
    info.aof_last_write_status === 'err' &&
      failed('DiskWriteFailed', 'The last write to the append-only file failed.', advice),
    info.aof_last_bgrewrite_status === 'err' &&
      warning('RewriteFailed', 'The last rewrite of the append-only file failed, so that file only grows.', advice),
    info.rdb_last_bgsave_status === 'err' && warning('SnapshotFailed', 'The last snapshot failed.', advice),
  ];
}

const replicasIn = ({ info }: RedisFacts) =>
  Object.entries(info).filter(([field, value]) => /^slave\d+$/.test(field) && value.includes('state=online')).length;

function checkReplicas(redis: RedisFacts): Finding | false {
  const [online, least] = [replicasIn(redis), redis.leastReplicas];
  const has = `Redis has ${counted(online, 'replica')} online`;
  if (least === 0) {
    const message = `${has}, and writes do not wait for them, so a failover can lose the last writes.`;
    const advice = 'Run at least two replicas, and give every service `--redis-wait-replicas 1`.';
    return online > 0 && warning('ReplicasNotAwaited', message, advice);
  }
  const advice = `Bring back or add replicas, until there are more than ${least}.`;
  if (online < least) return failed('TooFewReplicas', `${has}, and each write needs ${least}.`, advice);
  return online === least && warning('NoSpareReplica', `${has}, and the loss of one stops all writes.`, advice);
}

export function checkRedisDurability({ redis }: Pick<Facts, 'redis'>): Finding[] {
  if (!redis || 'fault' in redis) return [NEEDS_REDIS];
  const replicas = replicasIn(redis);
  return orPassed(
    [checkAppendOnly(redis), checkEviction(redis), ...checkDisk(redis), checkReplicas(redis)],
    `Each write is synced to disk, and nothing is evicted. It has ${counted(replicas, 'replica')}.`,
  );
}
