// Gathers the facts for `flotilla doctor`, in bounded time and also while Redis is down. libs/doctor judges them.
import { sharingRuns } from '@flotilla/base';
import { type Check, diagnose } from '@flotilla/doctor';
import type { StreamClient } from '@flotilla/rpc';
import type { Ports } from '@flotilla/runtime';
import type { FleetContext } from '../admin/context.ts';
import { type AgentSettings, clusterReader } from './clusters.ts';
import {
  type ControlPlaneSources,
  fromRedis,
  readBackups,
  readCertificates,
  readRedis,
  readServices,
} from './control-plane.ts';

export interface DoctorOptions extends ControlPlaneSources {
  readonly version: string;
  readonly agents: AgentSettings;
}

/** Callers who overlap share one examination, so the members are asked no more often for there being many. */
export function openDoctor(
  ports: Ports<'cache' | 'clock' | 'objects' | 'tasks'>,
  fleet: FleetContext,
  rpc: StreamClient,
  options: DoctorOptions,
): () => Promise<Check[]> {
  const readClusters = clusterReader(ports, rpc, fleet, options.agents);
  return sharingRuns(async () => {
    const [redis, backups, services] = await Promise.all([
      readRedis(ports, options),
      readBackups(ports, options),
      readServices(ports, fleet),
      // Without Redis, the cache has the last that was known.
      fromRedis(ports, () => ports.cache.sync(ports.tasks.signal).then(() => true)),
    ]);
    // Before the members are asked, whose slowness would otherwise count as their agents' silence.
    const now = ports.clock.now();
    const [certificates, rotations, clusters] = [readCertificates(options), options.rotations(), await readClusters()];
    return diagnose({ now, version: options.version, redis, backups, services, certificates, rotations, clusters });
  });
}
