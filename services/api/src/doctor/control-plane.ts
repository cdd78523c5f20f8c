// The facts about the control plane itself. The doctor and the metrics both go by them.
import type { ServerTls } from '@flotilla/auth';
import { messageOf, unlessAborted, withTimeout } from '@flotilla/base';
import {
  type CertificateFacts,
  certificateFacts,
  type Facts,
  type Fault,
  leastOffsetMs,
  type RedisFacts,
  type RotationFacts,
} from '@flotilla/doctor';
import { backupReportsIn, LEASE_TTL_MS, type Ports } from '@flotilla/runtime';
import type { RedisReport } from '@flotilla/store';
import type { FleetContext } from '../admin/context.ts';
import { describeServices } from '../admin/services.ts';

/** Well within Prometheus's usual 10 s for a scrape. */
const REDIS_TIMEOUT_MS = 3000;

export interface ControlPlaneSources {
  readonly tls: ServerTls;
  /** As this replica has them. */
  readonly rotations: () => RotationFacts[];
  /** Nothing if the store is in memory. */
  readonly inspectRedis?: () => Promise<RedisReport>;
  readonly expectsBackups?: boolean;
}

/** What the task gives, or why it gave nothing in time. */
export function fromRedis<T>({ clock, tasks }: Ports<'clock' | 'tasks'>, task: () => Promise<T>): Promise<T | Fault> {
  return withTimeout(clock, REDIS_TIMEOUT_MS, tasks.signal, (signal) => unlessAborted(task(), signal)).then(
    (result) => result ?? { fault: `no answer in ${REDIS_TIMEOUT_MS / 1000} s` },
    (error: unknown) => ({ fault: messageOf(error) }),
  );
}

export async function readRedis(
  ports: Ports<'clock' | 'tasks' | 'objects'>,
  { inspectRedis }: ControlPlaneSources,
): Promise<Facts['redis']> {
  if (!inspectRedis) return undefined;
  const { clock, objects } = ports;
  const tooSlow = objects.store.health?.tooSlow;
  if (tooSlow) return { fault: tooSlow, isSlow: true };
  return fromRedis(ports, async (): Promise<RedisFacts> => {
    const askedAt = clock.now();
    const report = await inspectRedis();
    const shown = Number(report.info.server_time_usec) / 1000;
    const clockOffsetMs = shown ? leastOffsetMs(shown, askedAt, clock.now()) : undefined;
    // A commit with no steps tests the store, and writes nothing.
    return { ...report, clockOffsetMs, refusal: await objects.store.commit([]).then(() => undefined, messageOf) };
  });
}

export function readBackups(
  ports: Ports<'clock' | 'tasks' | 'objects'>,
  { expectsBackups = false }: ControlPlaneSources,
): Promise<Facts['backups']> {
  return fromRedis(ports, async () => ({
    areExpected: expectsBackups,
    schedules: backupReportsIn(await ports.objects.store.leases()),
  }));
}

export function readServices(ports: Ports<'clock' | 'tasks'>, fleet: FleetContext): Promise<Facts['services']> {
  return fromRedis(ports, async () => {
    const askedAt = fleet.now();
    const services = await describeServices(fleet);
    // A replica's report can be as old as its lease.
    const offsetOf = (time: number) => leastOffsetMs(time, askedAt - LEASE_TTL_MS, fleet.now());
    return services.map((service) => ({
      ...service,
      replicas: service.replicas.map((one) => ({ ...one, clockOffsetMs: one.time && offsetOf(one.time) })),
    }));
  });
}

export function readCertificates({ tls }: ControlPlaneSources): CertificateFacts[] {
  const { authority, serving, clientAuthority } = tls.certificates;
  return [
    certificateFacts('authority', authority),
    certificateFacts('serving', serving),
    ...(clientAuthority ? [certificateFacts('client-authority', clientAuthority)] : []),
  ];
}
