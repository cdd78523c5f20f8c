// The time from SIGTERM of a replica until another has all of its work. There are two of each service, and of one agent.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { replicasOf, SERVICES } from '@flotilla/runtime';
import { RedisStore, reservePort } from '@flotilla/store';
import { agentArguments, joinForPull } from '../support/agents.ts';
import { apiAt, apisIn } from '../support/api.ts';
import { flotilla, temporaryDirectory } from '../support/flotilla.ts';
import { simulatedMember } from '../support/members.ts';
import * as make from '../support/objects.ts';
import { relayTo } from '../support/relay.ts';
import { until } from '../support/until.ts';
import { startRedis } from './control-plane.ts';
import { median } from './report.ts';

const ROUNDS = 3;
const GOAL = { most: 1000 };
/** For a replica that has just started to take its share. */
const SETTLING_MS = 1000;
const OFTEN = { intervalMs: 10 };

const web = make.deployment('default', 'web', 1);

async function startFleet(bench) {
  const [redis, { path, remove }] = [await startRedis(bench), temporaryDirectory()];
  bench.defer(remove);
  await flotilla(['init', '--data-dir', path]).exit;
  async function start(replica) {
    const running = (replica.running = flotilla(replica.args, { FLOTILLA_DATA_DIR: path, FLOTILLA_REDIS: redis.url }));
    bench.defer(() => running.stop('SIGKILL'));
    await running.printed(replica.ready);
    return replica;
  }
  const replicas = {};
  for (const service of SERVICES) {
    const serve = async () => {
      const [port, grpcPort] = [await reservePort(), await reservePort()];
      const args = ['serve', service, '--port', port, '--grpc-port', grpcPort, '--cluster-success-threshold', '0s'];
      return start({ port, grpcPort, args, ready: /"msg":"ready"/ });
    };
    replicas[service] = await Promise.all([serve(), serve()]);
  }
  const [access, push, pull] = [
    apisIn(join(path, 'kubeconfig')).flotilla,
    await simulatedMember(),
    await simulatedMember(),
  ];
  const [gateways, store] = [
    await relayTo(replicas.gateway.map(({ grpcPort }) => grpcPort)),
    await RedisStore.open(redis),
  ];
  for (const cleanUp of [push.stop, pull.stop, gateways.stop, () => store.close()]) bench.defer(cleanUp);
  for (const replica of replicas.api) replica.api = apiAt({ ...access, server: `https://127.0.0.1:${replica.port}` });

  await joinForPull(path, path, 'pull', '--gateway', gateways.address);
  const agent = (ready) => start({ args: agentArguments(path, 'pull', pull), ready });
  replicas.agent = [await agent(/"connected"/), await agent(/waiting for the Lease/)];
  replicas.agent[0].ready = replicas.agent[1].ready;
  await access.create(...make.joining('push', push), make.policy('web', web, make.on('push', 'pull')), web);
  await until('both members have it', async () => (await push.get(web)) && pull.get(web));
  return { replicas, start, store, members: [push, pull] };
}

export async function handover(bench) {
  const { replicas, start, store, members } = await startFleet(bench);
  let count = 1;

  const agentLease = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease' };
  agentLease.metadata = { namespace: 'flotilla-agent', name: 'flotilla-agent-pull' };
  /** The process ids of those that have all the work between them, or nothing while some of it has no one. */
  async function holdersOf(service) {
    if (service === 'agent') return (await members[1].get(agentLease)).spec.holderIdentity.match(/\d+$/)?.map(Number);
    const live = replicasOf(service, await store.leases());
    const holders = live.filter(({ leases, partitions }) => leases.length > 0 || partitions === 0);
    const isWhole = live.flatMap(({ leases }) => leases).length === live[0]?.partitions;
    return isWhole && holders.map(({ instance }) => Number(/\d+$/.exec(instance)));
  }

  async function stopOne(service) {
    const holders = await until('all the work is held', () => holdersOf(service));
    const leaver = replicas[service].find(({ running }) => holders.includes(running.pid));
    const { api } = replicas.api.find((one) => one !== leaver);
    const [stoppedAt, exited] = [performance.now(), leaver.running.stop()];
    const isTaken = async () =>
      ((await holdersOf(service)) || [leaver.running.pid]).every((pid) => pid !== leaver.running.pid);
    await until('another has the work', isTaken, OFTEN);
    const held = performance.now() - stoppedAt;
    await api.patch(web, { spec: { replicas: ++count } });
    for (const member of members) {
      await until('the edit has arrived', async () => (await member.get(web)).spec.replicas === count, OFTEN);
    }
    const delivered = performance.now() - stoppedAt;
    await exited;
    await start(leaver);
    await sleep(SETTLING_MS);
    return { held, delivered };
  }

  for (const service of Object.keys(replicas)) {
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) {
      bench.progress(service, round, ROUNDS);
      rounds.push(await stopOne(service));
    }
    const [held, delivered] = [rounds.map((one) => one.held), rounds.map((one) => one.delivered)];
    bench.record(`${service}: SIGTERM until another holds its leases, slowest`, Math.max(...held), 'ms', GOAL);
    bench.record(`${service}: SIGTERM until an edit is on the members, median`, median(delivered), 'ms');
    bench.record(`${service}: SIGTERM until an edit is on the members, slowest`, Math.max(...delivered), 'ms', GOAL);
  }
}
