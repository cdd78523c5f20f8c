// Many real agents in this process, each with its own gRPC connection, and the simulation's member in memory.
import { join } from 'node:path';
import { credentialsInSecret, newKeyPair, runAgent } from '@flotilla/agent';
import { systemEnvironment, Tasks } from '@flotilla/base';
import { offlineRulesFor } from '@flotilla/interpreter/offline';
import { AGENT_NAMESPACE } from '@flotilla/kinds/cluster';
import { linkToGateway } from '@flotilla/rpc/agent';
import { createLogger } from '@flotilla/runtime';
import { Registry } from 'prom-client';
import { parse } from 'yaml';
import { version } from '../../package.json';
import { chanceFrom } from '../simulation/chance.ts';
import { Member } from '../simulation/member.ts';
import { flotilla } from '../support/flotilla.ts';
import { until } from '../support/until.ts';

const JOINING_AT_ONCE = 20;
const NO_NETWORK = { call: async (_clock, serve) => serve(), stream: (_clock, events) => events };

export async function startSimulatedAgents({ defer, progress }, { dataDir }, count) {
  const creating = flotilla(['join-token', 'create', '--uses', count, '--kubeconfig', join(dataDir, 'kubeconfig')]);
  await creating.exit;
  const [bootstrap, { clock }, chance] = [parse(creating.output()), systemEnvironment, chanceFrom(1)];
  const [tasks, log, registries] = [new Tasks(clock), createLogger('silent'), []];
  defer(() => tasks.stop());

  function start(cluster) {
    const [member, registry] = [new Member(cluster, clock, chance), new Registry()];
    const ports = {
      ...systemEnvironment,
      log,
      tasks,
      registry,
      newKeyPair,
      link: linkToGateway,
      connect: () => member.connect(NO_NETWORK, clock),
      credentialsIn: (client) => credentialsInSecret(client, AGENT_NAMESPACE, cluster),
      rulesFor: (type) => offlineRulesFor(type, [], {}),
    };
    tasks.spawn(runAgent(ports, { cluster, bootstrap, version, namespace: AGENT_NAMESPACE, instance: 'only' }));
    registries.push(registry);
  }
  async function connected() {
    const gauges = await Promise.all(registries.map((one) => one.getSingleMetric('flotilla_agent_connected').get()));
    return gauges.filter(({ values }) => values[0].value === 1).length;
  }
  while (registries.length < count) {
    progress('joining', registries.length, count);
    for (let started = 0; started < JOINING_AT_ONCE; started++) start(`edge${registries.length}`);
    await until('they have joined', async () => (await connected()) === registries.length);
  }
  return { connected };
}
