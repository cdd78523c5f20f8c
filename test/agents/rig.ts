import { join } from 'node:path';
import { reservePort } from '@flotilla/store';
import { expect, onTestFinished } from 'vitest';
import { scratchDirectory, started } from '../redis/rig.ts';
import { agentArguments, joinForPull } from '../support/agents.ts';
import { flotilla } from '../support/flotilla.ts';
import { simulatedMember } from '../support/members.ts';
import { scrape, sumsBy } from '../support/metrics.ts';
import * as make from '../support/objects.ts';
import { relayTo } from '../support/relay.ts';

const QUICK = [
  ...['--cluster-status-update-frequency', '500ms', '--cluster-success-threshold', '0s'],
  ...['--cluster-failure-threshold', '1s', '--cluster-monitor-grace-period', '5s'],
];

/** A control plane whose gateway is behind a link that can be cut, and keeps its address through a restart. */
export async function pullFleet(...flags) {
  const [directory, grpcPort] = [scratchDirectory(), await reservePort()];
  const link = await relayTo([grpcPort]);
  onTestFinished(link.stop);
  const fleet = {
    directory,
    link,
    async start(dataDir = join(directory, 'control')) {
      const args = ['--grpc-port', grpcPort, '--gateway-address', link.address, ...QUICK, ...flags];
      Object.assign(fleet, await started(dataDir, args));
    },
    invite: (name, ...more) => joinForPull(fleet.dataDir, directory, name, ...more),
    startAgent(name, member, more = [], env = {}) {
      const agent = flotilla([...agentArguments(directory, name, member), ...more], env);
      onTestFinished(() => agent.stop());
      return agent;
    },
    cluster: (name, read) => expect.poll(async () => read(await fleet.control.get(make.cluster(name)))),
    readiness: (name) => fleet.cluster(name, (one) => make.conditionIn(one, 'Ready')?.status),
    /** A new member, with an agent that has made it Ready. */
    async add(name) {
      const member = await newMember();
      await fleet.invite(name);
      const agent = fleet.startAgent(name, member);
      await fleet.readiness(name).toBe('True');
      return { member, agent };
    },
    metric: async (name, label) => sumsBy(label, `flotilla_${name}`, await scrape(fleet.control)),
    worksSent: async () => (await fleet.metric('agent_works_sent_total')).undefined,
  };
  await fleet.start();
  return fleet;
}

export async function newMember() {
  const member = await simulatedMember();
  onTestFinished(member.stop);
  return member;
}

export const copyOn = (member, object, read = (copy) => copy.data.key) =>
  expect.poll(async () => {
    const copy = await member.get(object);
    return copy && read(copy);
  });

export const everywhere = (...kinds) => ({
  ...make.policy('all', make.configMap('default'), {}),
  spec: { resourceSelectors: kinds.map(({ apiVersion, kind }) => ({ apiVersion, kind })), placement: {} },
});
