// Everything that faults are injected into.
import { join } from 'node:path';
import { apiAt, apisIn } from '../../support/api.ts';
import { flotilla } from '../../support/flotilla.ts';
import * as make from '../../support/objects.ts';
import { until } from '../../support/until.ts';
import { prepareHosts } from '../hosts/hosts.ts';
import { prepareAgents } from './agents.ts';
import { auditedMember } from './member.ts';
import { startRedis } from './redis.ts';
import { RELEASE } from './release.ts';
import { API_PORT, GRPC_PORT, prepareServices } from './services.ts';

/** A Push cluster, and one that becomes a Pull cluster after the upgrade. */
export const MEMBERS = ['east', 'west'];

/** Without a script, nothing would depend on the interpreter. */
const SCRIPTED_DEPLOYMENTS = make.customization('deployments', make.deployment(), {
  replicaRevision: 'function ReviseReplica(workload, share) workload.spec.replicas = share; return workload end',
});

export const isClusterReady = (cluster) =>
  make.conditionIn(cluster, 'Ready')?.status === 'True' && !cluster.spec.taints?.length;

/** It runs the released version, and only the services that that has. */
export async function startStack(run, options) {
  const dataDir = join(run.directory, 'data');
  const { network, newHost } = await prepareHosts(run);
  const balancer = { address: network.nextAddress() };
  const [redis, ...members] = await Promise.all([
    startRedis(run, newHost, options),
    ...MEMBERS.map(async (name) => auditedMember(run, await newHost(name, { hasDisk: true }))),
  ]);
  const services = await prepareServices(run, newHost, {
    FLOTILLA_DATA_DIR: dataDir,
    FLOTILLA_REDIS: redis.url,
    FLOTILLA_REDIS_WAIT_REPLICAS: options.without === 'wait' ? undefined : '1',
    FLOTILLA_TLS_NAMES: balancer.address,
  });
  const { startAgents, ...pull } = await prepareAgents(run, newHost, members[1]);
  await network.balance(
    balancer.address,
    services.gateway.map(({ host }) => host),
  );

  const replicas = RELEASE.services.flatMap((service) => services[service]);
  await flotilla(['init', '--data-dir', dataDir], {}, [], RELEASE.command).exit;
  await Promise.all(replicas.map((replica) => Object.assign(replica, { command: RELEASE.command }).start()));
  const { ca, token } = apisIn(join(dataDir, 'kubeconfig')).flotilla;
  const apis = services.api.map(({ name, host }) =>
    apiAt({ name, server: `https://${host.address}:${API_PORT}`, ca, token }),
  );
  const [control] = apis;

  const ready = () =>
    Promise.all([
      redis.settled(),
      ...replicas.map((replica) => until(`${replica.name} is ready`, replica.isReady)),
      ...MEMBERS.map((name) =>
        until(`${name} is Ready`, async () => isClusterReady(await control.get(make.cluster(name)))),
      ),
    ]);

  async function startNewServices() {
    const added = Object.values(services).flatMap((all) => all.filter((one) => !replicas.includes(one)));
    replicas.push(...added);
    await Promise.all(added.map((one) => one.start()));
    await startAgents(dataDir, `${balancer.address}:${GRPC_PORT}`);
    await until('west is a Pull cluster', async () => (await control.get(make.cluster('west'))).status.agent);
  }

  await control.create(SCRIPTED_DEPLOYMENTS, ...members.flatMap((member) => make.joining(member.name, member)));
  await ready();
  return { network, redis, services, replicas, members, apis, control, ready, startNewServices, ...pull };
}
