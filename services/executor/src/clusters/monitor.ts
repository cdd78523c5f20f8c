import { Cluster } from '@flotilla/kinds/cluster';
import { isConditionTrue, keyOf, uidOf } from '@flotilla/kube';
import { endpointOf } from '@flotilla/kube-client';
import { builtIn } from '@flotilla/kube/built-in';
import { Controller, type Ownership, type Runtime } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import type { Members } from '../members.ts';
import { openAccounts } from './accounts.ts';
import { type Probe, type ProbeSettings, taintEvents, withProbe } from './readiness.ts';
import { type Survey, withSurvey } from './survey.ts';
import { unschedulableRecorder } from './unschedulable.ts';

/** Connects to each cluster, and keeps its status and its health taint. */
export function monitorClusters(
  runtime: Runtime,
  ownership: Ownership,
  members: Members,
  settings: ProbeSettings,
): void {
  const { cache, clock } = runtime;
  const [clusters, secrets] = [cache.view(Cluster), cache.view(builtIn.Secret)];
  const clustersBySecret = clusters.index(({ spec }) => [spec.secretRef && keyOf(spec.secretRef)]);

  const accounts = openAccounts(runtime);
  const recordUnschedulable = unschedulableRecorder(runtime);

  async function examine(cluster: Cluster): Promise<{ probe: Probe; survey?: Survey }> {
    const { metadata, spec } = cluster;
    const endpoint = endpointOf(cluster, (key) => secrets.get(key));
    if ('fault' in endpoint) {
      members.disconnect(metadata.name);
      return { probe: { result: 'misconfigured', cause: endpoint.fault } };
    }
    const member = members.connectTo(metadata.name, endpoint, () => controller.enqueue(metadata.name));
    const probe = await member.probe();
    const survey = probe.result === 'healthy' ? await member.survey(spec.resourceModels) : undefined;
    // Our own hanging up says nothing about the member.
    member.signal.throwIfAborted();
    return { probe, survey };
  }

  const controller: Controller = new Controller(runtime, ownership, {
    name: 'clusters',
    // A dead member holds its turn for a whole timeout.
    concurrency: Infinity,
    keys: () => clusters.keys(),
    async reconcile(name, { commit }) {
      const examined = clusters.get(name);
      if (!examined) {
        members.disconnect(name);
        return 'done';
      }
      // Read before the summary is taken, so that the summary has all that they report.
      const reports = accounts.pendingOn(name);
      const { probe, survey } = await examine(examined);
      const cluster = clusters.get(name);
      if (!cluster || uidOf(cluster) !== uidOf(examined)) return 'done';
      const probed = withProbe(cluster, probe, clock.now(), settings);
      const usable = isConditionTrue(probed, 'Ready') ? survey : undefined;
      const surveyed = usable ? withSurvey(probed, usable, clock.now()) : probed;
      await commit([put(Cluster, cluster, surveyed), ...taintEvents(cluster, probed)]);
      if (usable?.capacity.status === 'fulfilled') {
        await accounts.record(reports, commit);
        await recordUnschedulable(name, usable.capacity.value.stuckPods, commit);
      }
      return { againAt: clock.now() + settings.clusterStatusUpdateFrequency };
    },
  });

  clusters.onChange(({ key, before, after }) => {
    if (before?.metadata.generation !== after?.metadata.generation || before?.metadata.uid !== after?.metadata.uid) {
      controller.enqueue(key);
    }
  });
  members.onAwaited((name) => controller.enqueue(name));
  secrets.onChange(({ key }) => {
    for (const { metadata } of clustersBySecret.get(key)) controller.enqueue(metadata.name);
  });
}
