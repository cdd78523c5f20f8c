// A burst through one process for each service, and then through two. The members are simulated.
import { join } from 'node:path';
import { SERVICES } from '@flotilla/runtime';
import { reservePort } from '@flotilla/store';
import { apiAt, apisIn } from '../support/api.ts';
import { flotilla, temporaryDirectory } from '../support/flotilla.ts';
import { deployment, evenly, namespace, policy } from '../support/objects.ts';
import { until } from '../support/until.ts';
import { inParallel } from '../support/in-parallel.ts';
import { joinAll, startRedis } from './control-plane.ts';
import { countedFleet } from './simulated-fleet.ts';
import { cpuOf } from './usage.ts';

const FOR_PUSH = SERVICES.filter((service) => !['gateway', 'autoscaler', 'network', 'search'].includes(service));
const [CELLS, WARM_UP, BURST] = [10, 2000, 4000];

const app = (index, name) => deployment(`shop-${index % CELLS}`, name, 6, { cpu: '10m' });
const cellOf = (index) => ({ cell: `${index % CELLS}` });

async function serve({ defer }, service, env) {
  const [port, grpcPort, metricsPort] = await Promise.all([reservePort(), reservePort(), reservePort()]);
  const running = flotilla(
    ['serve', service, '--port', port, '--grpc-port', grpcPort, '--metrics-port', metricsPort],
    env,
  );
  defer(() => running.stop('SIGKILL'));
  await running.printed(/"msg":"ready"/);
  return { service, port, pid: running.pid };
}

async function startServices(bench, count) {
  const [redis, { path, remove }] = [await startRedis(bench), temporaryDirectory()];
  bench.defer(remove);
  await flotilla(['init', '--data-dir', path]).exit;
  const env = { FLOTILLA_DATA_DIR: path, FLOTILLA_REDIS: redis.url };
  const each = FOR_PUSH.flatMap((service) => Array.from({ length: count }, () => service));
  const processes = await Promise.all(each.map((service) => serve(bench, service, env)));
  const { ca, token } = apisIn(join(path, 'kubeconfig')).flotilla;
  const apis = processes
    .filter(({ service }) => service === 'api')
    .map(({ port }) => apiAt({ server: `https://127.0.0.1:${port}`, ca, token }));
  return { apis, processes, redis };
}

async function burstWith(bench, count) {
  bench.progress(`${count} of each service`);
  const { members, copiesMade, untilMembers } = await countedFleet(bench, 3 * CELLS);
  const { apis, processes, redis } = await startServices(bench, count);
  const [api] = apis;
  await joinAll(api, members, cellOf);
  for (let cell = 0; cell < CELLS; cell++) {
    const placement = { clusterAffinity: { labelSelector: { matchLabels: cellOf(cell) } }, ...evenly };
    await api.create(namespace(app(cell).metadata.namespace), policy('all', app(cell), placement));
  }
  async function deliver(step, size) {
    const [start, due] = [performance.now(), copiesMade() + 3 * size];
    await inParallel(size, (index) => apis[index % count].create(app(index, `${step}-${index}`)));
    await untilMembers(() => copiesMade() >= due);
    const rate = (1000 * size) / (performance.now() - start);
    const isReady = ({ status }) => status?.readyReplicas === 6;
    const all = { apiVersion: 'apps/v1', kind: 'Deployment' };
    await until('every workload is ready', async () => (await api.list(all)).every(isReady), { intervalMs: 3000 });
    return rate;
  }

  await deliver('warming', WARM_UP);
  const [before, redisBefore] = [processes.map(({ pid }) => cpuOf(pid)), cpuOf(redis.pid)];
  const rate = await deliver('burst', BURST);
  const costs = processes.map(({ service, pid }, index) => ({ service, cpu: (cpuOf(pid) - before[index]) / BURST }));
  const record = (name, ...rest) => bench.record(`${count} of each service: ${name}`, ...rest);
  record('workloads', rate, '/s');
  for (const service of FOR_PUSH) {
    const most = Math.max(...costs.filter((cost) => cost.service === service).map(({ cpu }) => cpu));
    record(`CPU for each workload, in the busiest ${service}`, most, 'ms');
  }
  record('CPU for each workload, in Redis', (cpuOf(redis.pid) - redisBefore) / BURST, 'ms');
  return rate;
}

export async function replicas(bench) {
  const one = await burstWith(bench, 1).finally(bench.cleanUp);
  bench.record('Workloads a second with two of each, as a multiple of one', (await burstWith(bench, 2)) / one, 'times');
}
