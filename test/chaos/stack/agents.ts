// Two replicas of an agent, behind a load balancer in front of both gateways.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { agentArguments, joinForPull } from '../../support/agents.ts';
import { flotilla } from '../../support/flotilla.ts';
import { relayTo } from '../../support/relay.ts';

function newAgent({ directory, defer }, name, member) {
  const crashes = [];
  let running;
  let isMeantToRun = false;
  const agent = {
    name,
    crashes,
    start() {
      const { exit, output } = (running = flotilla(agentArguments(directory, member.name, member)));
      isMeantToRun = true;
      void exit.then((code) => {
        appendFileSync(join(directory, `${name}.log`), output());
        if (isMeantToRun) {
          crashes.push({ problem: 'a process ended by itself', name, code, log: output().slice(-2000) });
        }
      });
    },
    async kill() {
      isMeantToRun = false;
      await running?.stop('SIGKILL');
    },
    pause: () => void running.stop('SIGSTOP'),
    resume: () => void running.stop('SIGCONT'),
    isLeader: (lease) => lease?.spec.holderIdentity.endsWith(`_${running.pid}`),
  };
  defer(agent.kill);
  return agent;
}

export async function putBehindAgents(run, dataDir, member, gateways) {
  const link = await relayTo(gateways.map(({ grpcPort }) => grpcPort));
  run.defer(link.stop);
  await joinForPull(dataDir, run.directory, member.name, '--gateway', link.address);
  const agents = ['a', 'b'].map((one) => newAgent(run, `agent-${one}`, member));
  for (const agent of agents) agent.start();
  const metadata = { namespace: 'flotilla-agent', name: `flotilla-agent-${member.name}` };
  async function leadingAgent() {
    const lease = await member.get({ apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', metadata });
    return agents.find(({ isLeader }) => isLeader(lease));
  }
  return { link, agents, leadingAgent };
}
