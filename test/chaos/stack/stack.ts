// Everything that faults are injected into.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { SERVICES } from '@flotilla/runtime';
import { apiAt, apisIn } from '../../support/api.ts';
import { flotilla } from '../../support/flotilla.ts';
import * as make from '../../support/objects.ts';
import { startSentinels } from '../../support/sentinels.ts';
import { until } from '../../support/until.ts';
import { putBehindAgents } from './agents.ts';
import { auditedMember } from './member.ts';
import { newReplica } from './replica.ts';

/** A Push cluster, and a Pull cluster. */
export const MEMBERS = ['east', 'west'];
const REPLICAS = ['a', 'b'];
/** Short enough that an outage makes a member not Ready. */
const QUICK_PROBES = {
  FLOTILLA_CLUSTER_STATUS_UPDATE_FREQUENCY: '2s',
  FLOTILLA_CLUSTER_FAILURE_THRESHOLD: '3s',
  FLOTILLA_CLUSTER_SUCCESS_THRESHOLD: '1s',
};

/** Without a script, nothing would depend on the interpreter. */
const SCRIPTED_DEPLOYMENTS = make.customization('deployments', make.deployment(), {
  replicaRevision: 'function ReviseReplica(workload, share) workload.spec.replicas = share; return workload end',
});

async function startRedis({ directory, defer }, replicas) {
  const starting = startSentinels({ replicas, sentinels: 3, downAfterMilliseconds: 2000 });
  defer(() => starting.then((redis) => redis.dispose()));
  const redis = await starting;
  // A deposed primary would otherwise take 10 s to be made a replica, and no write is acknowledged until then.
  for (const one of redis.sentinels) await one.call('SENTINEL', 'DEBUG', 'PUBLISH-PERIOD', 500, 'INFO-PERIOD', 1000);
  const [, home] = await redis.servers[0].call('CONFIG', 'GET', 'dir');
  for (const { port } of [...redis.servers, ...redis.sentinels]) {
    defer(() => copyFileSync(join(home, `../${port}/redis.log`), join(directory, `redis-${port}.log`)));
  }
  return redis;
}

async function startServices(run, redis, dataDir) {
  const env = {
    FLOTILLA_DATA_DIR: dataDir,
    FLOTILLA_REDIS: redis.url,
    FLOTILLA_REDIS_WAIT_REPLICAS: '1',
    ...QUICK_PROBES,
  };
  await flotilla(['init', '--data-dir', dataDir]).exit;
  const services = {};
  for (const service of SERVICES) {
    services[service] = await Promise.all(REPLICAS.map((one) => newReplica(run, service, `${service}-${one}`, env)));
  }
  await Promise.all(Object.values(services).flatMap((replicas) => replicas.map((one) => one.start())));
  return services;
}

export async function startStack(run, redisReplicas) {
  const dataDir = join(run.directory, 'data');
  const redis = await startRedis(run, redisReplicas);
  const [services, ...members] = await Promise.all([
    startServices(run, redis, dataDir),
    ...MEMBERS.map((name) => auditedMember(run, name)),
  ]);
  const replicas = Object.values(services).flat();
  const { ca, token } = apisIn(join(dataDir, 'kubeconfig')).flotilla;
  const apis = services.api.map(({ port }) => apiAt({ server: `https://127.0.0.1:${port}`, ca, token }));
  const [control] = apis;

  const isReady = (cluster) => make.conditionIn(cluster, 'Ready')?.status === 'True' && !cluster.spec.taints?.length;
  const ready = () =>
    Promise.all([
      ...replicas.map((replica) => until(`${replica.name} is ready`, replica.isReady)),
      ...MEMBERS.map((name) => until(`${name} is Ready`, async () => isReady(await control.get(make.cluster(name))))),
    ]);

  const [pushed, pulling] = members;
  await control.create(SCRIPTED_DEPLOYMENTS, ...make.joining(pushed.name, pushed));
  const pull = await putBehindAgents(run, dataDir, pulling, services.gateway);
  await ready();
  return { redis, services, replicas, members, apis, control, ready, ...pull };
}
