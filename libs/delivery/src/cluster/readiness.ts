import { timestamp } from '@flotilla/base';
import { unlessEmpty } from '@flotilla/base/json';
import { type Cluster, NOT_READY_TAINT, type Taint, UNREACHABLE_TAINT } from '@flotilla/kinds/cluster';
import { conditionOf, conditionsWith, type ConditionUpdate, type KubeEvent, normalEvent } from '@flotilla/kube';
import type { Probe } from './survey.ts';

/** In milliseconds. */
export interface ProbeSettings {
  readonly clusterStatusUpdateFrequency: number;
  /** How long probes must disagree with Ready, without a break, before it turns false, and before it turns true. */
  readonly clusterFailureThreshold: number;
  readonly clusterSuccessThreshold: number;
  /** How long an agent may be silent before Ready turns Unknown. */
  readonly clusterMonitorGracePeriod: number;
}

export const DEFAULT_PROBE_SETTINGS: ProbeSettings = {
  clusterStatusUpdateFrequency: 10_000,
  clusterFailureThreshold: 30_000,
  clusterSuccessThreshold: 30_000,
  clusterMonitorGracePeriod: 40_000,
};

const THRESHOLDS = {
  True: 'clusterSuccessThreshold',
  False: 'clusterFailureThreshold',
  Unknown: 'clusterMonitorGracePeriod',
} as const;

/** The gateway and the executor may be on different machines. */
const CLOCK_SKEW_MS = 5000;

const HEALTH_TAINTS = { True: undefined, False: NOT_READY_TAINT, Unknown: UNREACHABLE_TAINT };

const isHealthTaint = ({ key, effect }: Taint) =>
  (key === NOT_READY_TAINT || key === UNREACHABLE_TAINT) && effect === 'NoSchedule';

function verdictOf(probe: Probe, { status }: Cluster): Omit<ConditionUpdate, 'type'> {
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
    case 'silent':
      return status?.kubernetesVersion
        ? { status: 'Unknown', reason: 'ClusterStatusUnknown', message: 'its agent has stopped reporting' }
        : { status: 'Unknown', reason: 'ClusterStatusNeverUpdated', message: 'its agent has never reported' };
    case 'misconfigured':
      return {
        status: 'False',
        reason: 'StatusCollectionFailed',
        message: `failed to create a ClusterClient: ${probe.cause}`,
      };
  }
}

/** A time from a clock that was ahead would hold `Ready` as it is, and so delivery, until that time came. */
function withNoFutureTimes({ status }: Cluster, now: number) {
  const conditions = status?.conditions?.map((one) =>
    Date.parse(one.lastTransitionTime) > now + CLOCK_SKEW_MS ? { ...one, lastTransitionTime: timestamp(now) } : one,
  );
  return { status: { conditions } };
}

/** `Responding` is the last probe and its cause. Its transition time is the stored clock by which `Ready` follows it. */
export function withProbe(cluster: Cluster, probe: Probe, now: number, settings = DEFAULT_PROBE_SETTINGS): Cluster {
  const verdict = verdictOf(probe, cluster);
  const responding = {
    ...verdict,
    ...('cause' in probe && ({ status: 'False', message: probe.cause } as const)),
    type: 'Responding',
  };
  const silentMs = 'cause' in probe ? (probe.silentMs ?? 0) : 0;
  const probed = {
    status: { conditions: conditionsWith(withNoFutureTimes(cluster, now), now - silentMs, responding) },
  };

  const since = Date.parse(conditionOf(probed, 'Responding')?.lastTransitionTime ?? '');
  const ready = conditionOf(cluster, 'Ready');
  // One that has never answered holds nothing, so there is nothing to protect from its flapping.
  const isNew = !ready || (ready.status !== 'True' && cluster.status?.kubernetesVersion === undefined);
  const threshold = settings[THRESHOLDS[verdict.status]];
  const follows = isNew || ready.status === verdict.status || now - since >= threshold;
  const conditions = follows ? conditionsWith(probed, now, { ...verdict, type: 'Ready' }) : probed.status.conditions;

  const key = HEALTH_TAINTS[(follows ? verdict : ready).status];
  const kept = (cluster.spec.taints ?? []).filter((taint) => !isHealthTaint(taint) || taint.key === key);
  const taints = !key || kept.some(isHealthTaint) ? kept : [...kept, { key, effect: 'NoSchedule' } as const];
  return {
    ...cluster,
    spec: { ...cluster.spec, taints: unlessEmpty(taints) },
    status: { ...cluster.status, conditions },
  };
}

export function taintEvents(before: Cluster, after: Cluster): KubeEvent[] {
  const [was, is] = [before, after].map(({ spec }) => spec.taints?.find(isHealthTaint)?.key);
  const message = is ? `The taint ${is} was added` : `The taint ${was ?? ''} was removed`;
  return was === is ? [] : [normalEvent(before, 'TaintClusterSucceed', message)];
}
