// The metrics of Redis, backups, the services and the certificates. Every replica of the api reports the same figures.
import { sharingRuns } from '@flotilla/base';
import {
  type BackupFacts,
  checkBackups,
  checkRedisDurability,
  mostSevere,
  isRedisFull,
  type RedisFacts,
  redisMemoryIn,
  type ServiceFacts,
} from '@flotilla/doctor';
import type { Ports } from '@flotilla/runtime';
import type { FleetContext } from '../admin/context.ts';
import {
  type ControlPlaneSources,
  readBackups,
  readCertificates,
  readRedis,
  readServices,
} from '../doctor/control-plane.ts';

type MeasuringPorts = Ports<'clock' | 'metrics' | 'objects' | 'tasks'>;

/** What is not known has no sample, so that it is taken for neither good nor bad. */
const sample = (value: number | boolean | undefined) =>
  value === undefined ? [] : [{ labels: {}, value: Number(value) }];

function isDurable(redis: RedisFacts): boolean | undefined {
  const state = mostSevere(checkRedisDurability({ redis }));
  return state === 'Unknown' ? undefined : state === 'Passed';
}

function measureRedis(ports: MeasuringPorts, sources: ControlPlaneSources): void {
  const read = sharingRuns(() => readRedis(ports, sources));
  const measure = (name: string, help: string, valueOf: (redis: RedisFacts) => number | boolean | undefined) =>
    ports.metrics.measureAtScrape(`redis_${name}`, help, [], async () => {
      const redis = await read();
      return sample(redis && !('fault' in redis) ? valueOf(redis) : undefined);
    });
  ports.metrics.measureAtScrape('redis_up', '1 if Redis answers', [], async () => {
    const redis = await read();
    return sample(redis && (!('fault' in redis) || redis.isSlow === true));
  });
  ports.metrics.measureAtScrape('redis_round_trip_seconds', 'The shorter of the last two round trips', [], () => {
    const roundTripMs = ports.objects.store.health?.roundTripMs;
    return sample(roundTripMs && roundTripMs / 1000);
  });
  measure('writable', '1 if Redis takes writes', (redis) => redis.refusal === undefined && !isRedisFull(redis));
  measure('durable', "1 if Redis passes the doctor's check of durability. Absent if it hides its settings.", isDurable);
  measure('memory_used_bytes', 'The memory that counts against its limit', (redis) => redisMemoryIn(redis).usedBytes);
  measure('memory_limit_bytes', "Its maxmemory, or its machine's memory", (redis) => redisMemoryIn(redis).limitBytes);
}

function measureBackups(ports: MeasuringPorts, sources: ControlPlaneSources): void {
  const read = sharingRuns(() => readBackups(ports, sources));
  const measureNewest = (name: string, help: string, valueOf: (newest: NonNullable<BackupFacts['newest']>) => number) =>
    ports.metrics.measureAtScrape(`backup_${name}`, help, [], async () => {
      const backups = await read();
      const all = 'fault' in backups ? [] : backups.schedules.flatMap(({ newest }) => newest ?? []);
      const [newest] = all.sort((a, b) => b.takenAt - a.takenAt);
      return sample(newest && valueOf(newest));
    });
  ports.metrics.measureAtScrape('backup_healthy', "1 if scheduled backups pass the doctor's check", [], async () => {
    const backups = await read();
    if ('fault' in backups || (!backups.areExpected && backups.schedules.length === 0)) return [];
    return sample(mostSevere(checkBackups({ now: ports.clock.now(), backups })) === 'Passed');
  });
  measureNewest('last_success_timestamp_seconds', 'When the newest was taken', ({ takenAt }) => takenAt / 1000);
  measureNewest('size_bytes', 'The size of the newest', ({ bytes }) => bytes);
}

function measureServices(ports: MeasuringPorts, fleet: FleetContext): void {
  const read = sharingRuns(() => readServices(ports, fleet));
  const measure = (name: string, help: string, valueOf: (service: ServiceFacts) => number) =>
    ports.metrics.measureAtScrape(`service_${name}`, help, ['component'], async () => {
      const services = await read();
      return 'fault' in services
        ? []
        : services.map((one) => ({ labels: { component: one.name }, value: valueOf(one) }));
    });
  measure('available', '1 if all of its work has a replica', ({ available }) => Number(available));
  measure('replicas', 'Its replicas that hold a lease', ({ replicas }) => replicas.length);
  measure('lag_revisions', 'How far its slowest replica is behind the store', ({ replicas }) =>
    Math.max(0, ...replicas.map(({ lag }) => lag)),
  );
}

export function measureControlPlane(ports: MeasuringPorts, fleet: FleetContext, sources: ControlPlaneSources): void {
  measureRedis(ports, sources);
  measureBackups(ports, sources);
  measureServices(ports, fleet);
  ports.metrics.measureAtScrape('rotation_unfinished', '1 from the start of a rotation until its finish', ['of'], () =>
    sources.rotations().map(({ subject, phase }) => ({ labels: { of: subject }, value: Number(phase !== 'Idle') })),
  );
  const help = "When one of the api's certificates expires";
  ports.metrics.measureAtScrape('certificate_expiration_timestamp_seconds', help, ['certificate'], () =>
    readCertificates(sources).map(({ role, expiresAt }) => ({
      labels: { certificate: role },
      value: expiresAt / 1000,
    })),
  );
}
