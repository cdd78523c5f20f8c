// Two replicas of a member's agent.
import { join } from 'node:path';
import { joinForPull, writeKubeconfig } from '../../support/agents.ts';
import { supervise } from './process.ts';

/** The member is a Push cluster until `start`. */
export async function prepareAgents(run, newHost, member) {
  const file = (extension) => join(run.directory, `${member.name}.${extension}`);
  const kubeconfig = writeKubeconfig(file('kubeconfig'), member);
  const args = ['agent', '--bootstrap', file('bootstrap'), '--cluster-kubeconfig', kubeconfig];
  const hosts = await Promise.all(['a', 'b'].map((one) => newHost(`agent-${one}`)));
  const agents = hosts.map((host) => supervise(run, host, args, {}, /"msg":/));
  const metadata = { namespace: 'flotilla-agent', name: `flotilla-agent-${member.name}` };
  return {
    agents,
    async startAgents(dataDir, gateway) {
      await joinForPull(dataDir, run.directory, member.name, '--replace', '--gateway', gateway);
      await Promise.all(agents.map((agent) => agent.start()));
    },
    async leadingAgent() {
      const lease = await member.get({ apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', metadata });
      return agents.find(({ pid }) => lease?.spec.holderIdentity.endsWith(`_${pid()}`));
    },
  };
}
