// `flotilla up` and its Redis, with durability and TLS as they come, and what they cost. It reads Linux's /proc.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Scope } from '@flotilla/base';
import { RedisStore, reservePort } from '@flotilla/store';
import { startTestRedis, unopened } from '@flotilla/store/testing';
import { temporaryDirectory, up } from '../support/flotilla.ts';
import { conditionIn, joining } from '../support/objects.ts';
import { until } from '../support/until.ts';

const CLOCK_TICK_MS = 10;

function cpuOf(task) {
  const [user, system] = readFileSync(`/proc/${task}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return (Number(user) + Number(system)) * CLOCK_TICK_MS;
}
const memoryOf = (pid) => /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;

export async function controlPlane({ defer, profile }) {
  const [redis, directory, metricsPort] = [await startTestRedis(), temporaryDirectory(), await reservePort()];
  defer(redis.dispose);
  defer(directory.remove);
  const redisPid = Number(readFileSync(join(redis.directory, 'redis.pid'), 'utf8'));
  const store = await RedisStore.open({ url: redis.server.url, envelope: unopened });
  defer(() => store.close());

  const flags = ['--redis', redis.server.url, '--metrics-port', metricsPort];
  const profiling = profile ? ['--cpu-prof', `--cpu-prof-dir=${resolve(profile)}`] : [];
  const start = () => up(directory.path, flags, {}, profiling);
  let running = await start();
  defer(() => running.stop(profile ? 'SIGTERM' : 'SIGKILL'));

  async function sumOfMetrics(pattern) {
    const text = await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();
    return [...text.matchAll(pattern)].reduce((sum, [, count]) => sum + Number(count), 0);
  }
  /** The probes of clusters never end, so they are left out. */
  const reconciles = () => sumOfMetrics(/^flotilla_reconciles_total{controller="(?!clusters")[^}]*} (\d+)/gm);

  return {
    get api() {
      return running.control;
    },
    get grpcPort() {
      return running.grpcPort;
    },
    reconciles,
    fullCollections: () => sumOfMetrics(/^nodejs_gc_duration_seconds_count{kind="major"} (\d+)/gm),
    /** In milliseconds, since it started. */
    cpu: () => cpuOf(running.pid) + cpuOf(redisPid),
    /** The same, by where it went. V8's helpers compile, and collect garbage. */
    cpuByPart() {
      const main = cpuOf(`${running.pid}/task/${running.pid}`);
      return {
        'the JavaScript thread': main,
        "V8's helper threads": cpuOf(running.pid) - main,
        Redis: cpuOf(redisPid),
      };
    },
    /** Resident, in MiB. */
    memory: () => ({ flotilla: memoryOf(running.pid), redis: memoryOf(redisPid) }),
    stop: () => running.stop(),
    start: async () => void (running = await start()),

    async join(members, labelsOf = () => ({})) {
      const clusters = [];
      for (const [index, member] of members.entries()) {
        const [secret, cluster] = joining(`member${index + 1}`, member);
        cluster.metadata.labels = labelsOf(index);
        clusters.push(await running.control.create(secret, cluster));
      }
      const isReady = (cluster) => conditionIn(cluster, 'Ready')?.status === 'True' && cluster.status.apiEnablements;
      await until('the clusters are ready', async () => (await running.control.list(clusters[0])).every(isReady));
      return clusters;
    },

    /** Waits until nothing has been reconciled for so long, and returns when the last thing was. */
    async settled(quiet = 1500) {
      let [count, changedAt] = [await reconciles(), performance.now()];
      while (performance.now() < changedAt + quiet) {
        // With 100 members the metrics are long, and looking often would be a load of its own.
        await sleep(quiet / 4);
        const now = await reconciles();
        if (now !== count) [count, changedAt] = [now, performance.now()];
      }
      return changedAt;
    },

    /** The keys that are written to the store, events apart, while something goes on. */
    async writesDuring(action) {
      const collections = (await store.collections()).filter((name) => name !== 'events');
      const [scope, keys] = [new Scope(), []];
      const batches = store.follow(collections, await store.revision(), scope.signal);
      async function collect() {
        for await (const { changes } of batches) for (const { key } of changes) keys.push(key);
      }
      await Promise.race([collect(), action()]).finally(scope.end);
      return keys;
    },
  };
}

/** Does something for each number up to `count`, as 16 clients would. */
export async function inParallel(count, action) {
  let next = 0;
  const client = async () => {
    while (next < count) await action(next++);
  };
  await Promise.all(Array.from({ length: 16 }, client));
}
