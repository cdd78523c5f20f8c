// The status of a Pull cluster is the gateway's to write, for as long as it hears from the agent. This is for when it does not.
import { timestamp } from '@flotilla/base';
import { type ProbeSettings, taintEvents, withProbe } from '@flotilla/delivery';
import { agentLeaseName, agentOf, awaitsApproval, Cluster, lastContactWith } from '@flotilla/kinds/cluster';
import { isConditionTrue, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Effect } from '@flotilla/runtime';
import { absent, put, unchanged } from '@flotilla/store';

interface Observation {
  readonly lease: KubeObject | undefined;
  readonly now: number;
  /** Before this time the control plane may have been down, or the cluster in Push mode. */
  readonly watchingSince: number;
}

function causeOf(cluster: Cluster, heardAt: number, now: number): string {
  const [{ name }, agent] = [cluster.metadata, agentOf(cluster)];
  if (!agent) return 'no agent has joined yet';
  if (awaitsApproval(cluster)) return `it has asked to join, and waits for: flotilla accept ${name}`;
  if (!heardAt) return 'its agent has joined, but has never connected';
  const silence = `its agent was last heard from at ${timestamp(heardAt)}`;
  return Date.parse(agent.expirationTime ?? '') <= now
    ? `${silence}, and its certificate has expired: run flotilla join ${name} --pull --replace`
    : silence;
}

/** `Responding` turns false after half of the grace period, and `Ready` turns Unknown at its end. */
export function planSilence(
  cluster: Cluster,
  { lease, now, watchingSince }: Observation,
  settings: ProbeSettings,
): { effects: Effect[]; againAt: number } {
  const { clusterMonitorGracePeriod: graceMs, clusterStatusUpdateFrequency: intervalMs } = settings;
  const heardAt = Date.parse(lastContactWith(cluster, lease) ?? '') || 0;
  const wasAnswering = isConditionTrue(cluster, 'Responding');
  const since = wasAnswering ? Math.max(heardAt, watchingSince) : heardAt;
  // One late heartbeat is no silence, however short the grace period.
  const noticedAt = since + Math.max(graceMs / 2, 2 * intervalMs);
  if (now < noticedAt) return { effects: [], againAt: noticedAt };

  const probe = { result: 'silent', cause: causeOf(cluster, heardAt, now), silentMs: since && now - since } as const;
  const probed = withProbe(cluster, probe, now, settings);
  const agent = cluster.status?.agent;
  const status = {
    ...probed.status,
    agent: agent && heardAt ? { ...agent, lastContactTime: timestamp(heardAt) } : agent,
  };
  const effects = [
    lease ? unchanged(builtIn.Lease, lease) : absent(builtIn.Lease, agentLeaseName(cluster.metadata.name)),
    put(Cluster, cluster, { ...probed, status }),
    ...taintEvents(cluster, probed),
  ];
  return { effects, againAt: Math.min(now + intervalMs, ...[since + graceMs].filter((at) => at > now)) };
}
