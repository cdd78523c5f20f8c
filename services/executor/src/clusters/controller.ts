import type { Clock } from '@flotilla/base';
import { generationChanged, keysOf, watch } from '@flotilla/controller';
import {
  type Examination,
  examineWith,
  type ProbeSettings,
  taintEvents,
  withProbe,
  withSurvey,
} from '@flotilla/delivery';
import { agentLeaseName, Cluster, isPull } from '@flotilla/kinds/cluster';
import { destinationOf } from '@flotilla/kinds/work';
import { isConditionTrue, keyOf, uidOf } from '@flotilla/kube';
import { endpointOf, MAX_REQUEST_MS } from '@flotilla/kube-client';
import type { StoreController } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import type { Caches } from '../caches.ts';
import { type Connections, isUnobserved } from '../connections.ts';
import { recordQuotas } from '../quotas/record.ts';
import { openAccountedReplicas } from './accounted-replicas.ts';
import { nextProbeAt } from './probe-time.ts';
import { planSilence } from './silence.ts';
import { unschedulableRecorder } from './unschedulable.ts';

/** Connects to each Push cluster, and keeps its status and its health taint. Of a Pull cluster, it notices silence. */
export function clustersController(
  caches: Caches,
  connections: Connections,
  settings: ProbeSettings,
  clock: Clock,
): StoreController {
  const { clusters, secrets, works } = caches;
  const accountedReplicas = openAccountedReplicas(works);
  const recordUnschedulable = unschedulableRecorder(works);

  /** A cluster that turns to Pull mode gives its agent the whole grace period from then. */
  const probedAt = new Map<string, number>();
  const awaitsConnection = (name: string) => !connections.has(name) && clusters.get(name)?.spec.syncMode === 'Push';

  async function examine(cluster: Cluster): Promise<Examination> {
    const { metadata } = cluster;
    const endpoint = endpointOf(cluster, (key) => secrets.get(key));
    if ('fault' in endpoint) {
      connections.close(metadata.name);
      return { probe: { result: 'misconfigured', cause: endpoint.fault } };
    }
    const { member, surveyor } = connections.open(metadata.name, endpoint);
    const examination = await examineWith(surveyor, cluster, clock, settings.clusterStatusUpdateFrequency);
    // Our own hanging up says nothing about the member.
    member.signal.throwIfAborted();
    return examination;
  }

  return {
    name: 'clusters',
    for: watch(clusters).when(generationChanged),
    watches: [
      watch(secrets).to(({ key }) => keysOf(caches.clustersBySecret.get(key))),
      watch(connections.surveyChanges),
    ],
    // After a restart, a cluster that has something new to deliver is connected to first.
    hints: [
      watch(works)
        .when(({ after }) => after !== undefined && awaitsConnection(destinationOf(after)) && isUnobserved(after))
        .to(({ object }) => destinationOf(object) || undefined),
    ],
    // A dead member holds its reconcile for a whole timeout.
    concurrency: Infinity,
    // A member that throttles its survey must still get a status.
    timeoutMs: 2 * MAX_REQUEST_MS,
    async reconcile(name, { commit, heldSince }) {
      const examined = clusters.get(name);
      if (!examined) {
        probedAt.delete(name);
        return 'done';
      }
      if (isPull(examined)) {
        const lease = caches.agentLeases.get(keyOf(agentLeaseName(name)));
        const observation = { lease, now: clock.now(), watchingSince: Math.max(heldSince, probedAt.get(name) ?? 0) };
        const { effects, againAt } = planSilence(examined, observation, settings);
        await commit(effects);
        return { againAt };
      }
      probedAt.set(name, clock.now());
      // Read before the summary is taken, so that the summary has all that they report.
      const pendingWorks = accountedReplicas.pendingOn(name);
      const { probe, survey, stuckPods = [] } = await examine(examined);
      // First, so that neither a new cluster's room nor a replica's arrival is known before its quotas are.
      if (survey) await recordQuotas(caches, connections, name, commit);
      const cluster = clusters.get(name);
      if (!cluster || uidOf(cluster) !== uidOf(examined) || isPull(cluster)) return 'done';
      const probed = withProbe(cluster, probe, clock.now(), settings);
      const usable = isConditionTrue(probed, 'Ready') ? survey : undefined;
      const surveyed = usable ? withSurvey(probed, usable, clock.now()) : probed;
      await commit([put(Cluster, cluster, surveyed), ...taintEvents(cluster, probed)]);
      if (usable?.capacity) await accountedReplicas.record(pendingWorks, commit);
      // Also with no capacity: no replica is to be moved on account of pods that can no longer be seen.
      if (usable) await recordUnschedulable(name, stuckPods, commit);
      const waitedMs = 'cause' in probe ? (probe.silentMs ?? 0) : 0;
      return { againAt: nextProbeAt(name, clock.now() - waitedMs, settings.clusterStatusUpdateFrequency) };
    },
  };
}
