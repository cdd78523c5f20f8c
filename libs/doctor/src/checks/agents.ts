import { counted } from '@flotilla/base';
import type { AgentFacts, Facts } from '../facts.ts';
import { byCluster, failed, type Finding, orPassed, passed, warning } from '../finding.ts';
import { spanOf } from '../span.ts';
import { isStoreStopped, NEEDS_REDIS } from './redis.ts';

function checkContact({ awaitsApproval, lastContactAt, maxSilenceMs }: AgentFacts, now: number): Finding | false {
  if (awaitsApproval) {
    const advice = 'Run `flotilla accept NAME`, or turn it down with `flotilla unjoin NAME`.';
    return warning('AgentAwaitsApproval', 'the agent waits for approval.', advice);
  }
  const advice =
    'On the member, read its log: `kubectl -n flotilla-agent logs deploy/flotilla-agent-NAME`. It must be able to reach the gateway.';
  if (lastContactAt === undefined) return warning('AgentNeverConnected', 'the agent has never connected.', advice);
  const silenceMs = now - lastContactAt;
  return (
    silenceMs > maxSilenceMs && failed('AgentSilent', `the agent has been silent for ${spanOf(silenceMs)}.`, advice)
  );
}

function checkVersion({ version }: AgentFacts, own: string): Finding | false {
  if (version === undefined || version === own) return false;
  const message = `the agent is version ${version}, and the control plane is ${own}.`;
  return version.localeCompare(own, 'en', { numeric: true }) > 0
    ? warning('AgentNewer', message, 'Upgrade the control plane, which refuses an agent of a later minor version.')
    : warning('AgentOutdated', message, `It is still served. Give its Deployment the image of ${own} when you can.`);
}

export function checkAgents(facts: Pick<Facts, 'now' | 'version' | 'redis' | 'clusters'>): Finding[] {
  const { now, version, clusters } = facts;
  const agents = clusters.flatMap(({ name, agent }) => (agent ? { name, ...agent } : []));
  if (agents.length === 0) return [passed('No cluster is in Pull mode.')];
  if (isStoreStopped(facts)) return [NEEDS_REDIS];
  return orPassed(
    byCluster(agents, (agent) => [checkContact(agent, now), checkVersion(agent, version)]),
    `${counted(agents.length, 'agent')} in contact, of version ${version}.`,
  );
}
