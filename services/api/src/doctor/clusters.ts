// The facts about each cluster: what is stored of it, and what its member answers now.
import { assessCluster, healthOf } from '@flotilla/assess';
import { messageOf } from '@flotilla/base';
import { compareText } from '@flotilla/base/json';
import type { AgentFacts, ClusterFacts, Fault, MemberFacts } from '@flotilla/doctor';
import {
  agentLeaseName,
  agentOf,
  awaitsApproval,
  type Cluster,
  credentialKeysOf,
  isPull,
  isResponding,
  lastContactWith,
} from '@flotilla/kinds/cluster';
import { manifestsOf } from '@flotilla/kinds/work';
import { keyOf } from '@flotilla/kube';
import { claimsOf, secretField } from '@flotilla/kube-client';
import { credentialsIn, memberRoutes } from '@flotilla/members';
import type { StreamClient } from '@flotilla/rpc';
import type { Ports } from '@flotilla/runtime';
import type { FleetContext } from '../admin/context.ts';
import { fanOut, type Gap } from '../members/fan-out.ts';
import { examineMember } from './member.ts';
import { neededRights } from './needs.ts';

const MAX_REPLY_BYTES = 64 << 10;
/** A member chooses these words. */
const MAX_FAULT_LENGTH = 300;

/** The gateway's settings, in milliseconds. */
export interface AgentSettings {
  readonly agentCertificateLifetime: number;
  readonly clusterMonitorGracePeriod: number;
}

export function lastContactAt(cluster: Cluster, { leases }: FleetContext): number | undefined {
  const time = lastContactWith(cluster, leases.get(keyOf(agentLeaseName(cluster.metadata.name))));
  return time === undefined ? undefined : Date.parse(time);
}

function agentFactsOf(cluster: Cluster, fleet: FleetContext, settings: AgentSettings): AgentFacts {
  const { version, expirationTime } = agentOf(cluster) ?? {};
  const lifetimeMs = settings.agentCertificateLifetime;
  return {
    version,
    awaitsApproval: awaitsApproval(cluster),
    lastContactAt: lastContactAt(cluster, fleet),
    maxSilenceMs: settings.clusterMonitorGracePeriod,
    certificate: expirationTime ? { expiresAt: Date.parse(expirationTime), lifetimeMs } : undefined,
  };
}

export function clusterReader(
  ports: Ports<'cache' | 'clock' | 'tasks'>,
  rpc: StreamClient,
  fleet: FleetContext,
  settings: AgentSettings,
): () => Promise<ClusterFacts[]> {
  const routes = memberRoutes(ports, rpc, { role: 'executor', maxResponseSize: MAX_REPLY_BYTES });
  const secrets = credentialsIn(ports.cache);

  const expiringTokensOf = (cluster: Cluster) =>
    (isPull(cluster) ? [] : credentialKeysOf(cluster))
      .map((key) => claimsOf(secretField(secrets.get(key), 'token')))
      .filter(({ expiresAt }) => expiresAt !== undefined);

  /** Those whose turn did not come in the last run go first in the next. */
  let order: readonly string[] = [];

  async function askMembers(names: readonly string[]): Promise<Map<string, MemberFacts | Fault | undefined>> {
    const waiting = new Set(names);
    const queue = [...new Set([...order.filter((name) => waiting.has(name)), ...names])];
    async function examine(name: string, signal: AbortSignal) {
      waiting.delete(name);
      const route = routes.to(name);
      const toDeliver = () => fleet.worksByCluster.get(name).flatMap(manifestsOf);
      const needs = () => neededRights(route.cluster, toDeliver(), expiringTokensOf(route.cluster));
      return [await examineMember(ports.clock, route, needs, signal)];
    }
    const { answers, gaps } = await fanOut(ports.clock, queue, examine, ports.tasks.signal);
    order = [...waiting, ...queue.filter((name) => !waiting.has(name))];
    function faultOf({ cluster, reason, error }: Gap): string {
      if (waiting.has(cluster)) return 'the time ran out before its turn, and it goes first next time';
      return reason === 'timeout' ? 'it did not answer in time' : messageOf(error).slice(0, MAX_FAULT_LENGTH);
    }
    return new Map<string, MemberFacts | Fault | undefined>([
      ...answers.map(({ cluster, items: [facts] }) => [cluster, facts] as const),
      ...gaps.map((gap) => [gap.cluster, { fault: faultOf(gap) }] as const),
    ]);
  }

  return async () => {
    const clusters = fleet.clusters.values().toSorted((a, b) => compareText(a.metadata.name, b.metadata.name));
    // Those that are known to hang would use up the time of the others.
    const members = await askMembers(clusters.filter(isResponding).map(({ metadata }) => metadata.name));
    return clusters.map((cluster) => {
      const [{ name }, assessment] = [cluster.metadata, assessCluster(cluster)];
      return {
        name,
        probe: assessment.probe,
        health: healthOf(assessment),
        member: members.get(name) ?? { fault: 'it failed its last probe' },
        agent: isPull(cluster) ? agentFactsOf(cluster, fleet, settings) : undefined,
        tokenWarning: assessment.credentialsWarning,
      };
    });
  };
}
