import { unlessEmpty } from '@flotilla/base/json';
import type { Probe } from '@flotilla/delivery';
import { type Cluster, NOT_READY_TAINT } from '@flotilla/kinds/cluster';
import { conditionOf, conditionsWith, type ConditionUpdate, type KubeEvent, normalEvent } from '@flotilla/kube';

/** In milliseconds. */
export interface ProbeSettings {
  readonly clusterStatusUpdateFrequency: number;
  /** How long probes must disagree with Ready, without a break, before it turns false, and before it turns true. */
  readonly clusterFailureThreshold: number;
  readonly clusterSuccessThreshold: number;
}

export const DEFAULT_PROBE_SETTINGS: ProbeSettings = {
  clusterStatusUpdateFrequency: 10_000,
  clusterFailureThreshold: 30_000,
  clusterSuccessThreshold: 30_000,
};

function verdictOf(probe: Probe): Omit<ConditionUpdate, 'type'> {
  switch (probe.result) {
    case 'healthy':
      return { status: 'True', reason: 'ClusterReady', message: 'cluster is healthy and ready to accept workloads' };
    case 'unreachable':
      return { status: 'False', reason: 'ClusterNotReachable', message: 'cluster is not reachable' };
    case 'unhealthy':
      return {
        status: 'False',
        reason: 'ClusterNotReady',
        message: 'cluster is reachable but health endpoint responded without ok',
      };
    case 'misconfigured':
      return {
        status: 'False',
        reason: 'StatusCollectionFailed',
        message: `failed to create a ClusterClient: ${probe.cause}`,
      };
  }
}

/** `Responding` is the last probe and its cause. Its transition time is the stored clock by which `Ready` follows it. */
export function withProbe(cluster: Cluster, probe: Probe, now: number, settings = DEFAULT_PROBE_SETTINGS): Cluster {
  const verdict = verdictOf(probe);
  const responding = { ...verdict, type: 'Responding', message: 'cause' in probe ? probe.cause : verdict.message };
  const silentMs = 'cause' in probe ? (probe.silentMs ?? 0) : 0;
  const probed = { status: { conditions: conditionsWith(cluster, now - silentMs, responding) } };

  const since = Date.parse(conditionOf(probed, 'Responding')?.lastTransitionTime ?? '');
  const ready = conditionOf(cluster, 'Ready');
  // One that has never answered holds nothing, so there is nothing to protect from its flapping.
  const isNew = !ready || (ready.status !== 'True' && cluster.status?.kubernetesVersion === undefined);
  const threshold = verdict.status === 'True' ? settings.clusterSuccessThreshold : settings.clusterFailureThreshold;
  const follows = isNew || ready.status === verdict.status || now - since >= threshold;
  const conditions = follows ? conditionsWith(probed, now, { ...verdict, type: 'Ready' }) : probed.status.conditions;

  const isReady = (follows ? verdict : ready).status === 'True';
  const isOurs = ({ key, effect }: { key: string; effect: string }) =>
    key === NOT_READY_TAINT && effect === 'NoSchedule';
  const { taints = [] } = cluster.spec;
  const tainted = taints.some(isOurs) ? taints : [...taints, { key: NOT_READY_TAINT, effect: 'NoSchedule' } as const];
  return {
    ...cluster,
    spec: { ...cluster.spec, taints: unlessEmpty(isReady ? taints.filter((taint) => !isOurs(taint)) : tainted) },
    status: { ...cluster.status, conditions },
  };
}

export function taintEvents(before: Cluster, after: Cluster): KubeEvent[] {
  const added = (after.spec.taints?.length ?? 0) - (before.spec.taints?.length ?? 0);
  const message = `The taint ${NOT_READY_TAINT} was ${added > 0 ? 'added' : 'removed'}`;
  return added === 0 ? [] : [normalEvent(before, 'TaintClusterSucceed', message)];
}
