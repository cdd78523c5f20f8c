// `flotilla up` and its Redis, with durability and TLS as they come, and what they cost.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Scope } from '@flotilla/base';
import { RedisStore, reservePort } from '@flotilla/store';
import { startTestRedis, unopened } from '@flotilla/store/testing';
import { temporaryDirectory, up } from '../support/flotilla.ts';
import { inParallel } from '../support/in-parallel.ts';
import { conditionIn, joining } from '../support/objects.ts';
import { until } from '../support/until.ts';
import { cpuOf, memoryOf, peakMemoryOf } from './usage.ts';

export async function startRedis({ defer }) {
  const { server, directory, dispose } = await startTestRedis();
  defer(dispose);
  return { url: server.url, pid: Number(readFileSync(join(directory, 'redis.pid'), 'utf8')) };
}

export async function joinAll(api, members, labelsOf = () => ({})) {
  const clusters = [];
  await inParallel(members.length, async (index) => {
    const [secret, cluster] = joining(`member${index + 1}`, members[index]);
    cluster.metadata.labels = labelsOf(index);
    clusters[index] = await api.create(secret, cluster);
  });
  const isReady = (cluster) => conditionIn(cluster, 'Ready')?.status === 'True' && cluster.status.apiEnablements;
  await until('the clusters are ready', async () => (await api.list(clusters[0])).every(isReady), {
    intervalMs: 100 + 2 * members.length,
  });
  return clusters;
}

/** `command` is that of another release, to compare with. */
export async function controlPlane({ defer, profile }, command) {
  const [redis, directory, metricsPort] = [await startRedis({ defer }), temporaryDirectory(), await reservePort()];
  defer(directory.remove);

  // Agents must find it again after a restart.
  const flags = ['--redis', redis.url, '--metrics-port', metricsPort, '--grpc-port', await reservePort()];
  const profiling = profile && !command ? ['--cpu-prof', `--cpu-prof-dir=${resolve(profile)}`] : [];
  const start = () => up(directory.path, flags, {}, profiling, command);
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
    get consoleLink() {
      return running.consoleLink;
    },
    dataDir: directory.path,
    sumOfMetrics,
    reconciles,
    fullCollections: () => sumOfMetrics(/^nodejs_gc_duration_seconds_count{kind="major"} (\d+)/gm),
    cpu: () => cpuOf(running.pid) + cpuOf(redis.pid),
    /** The same, by where it went. V8's helpers compile, and collect garbage. */
    cpuByPart() {
      const main = cpuOf(`${running.pid}/task/${running.pid}`);
      return {
        'the JavaScript thread': main,
        "V8's helper threads": cpuOf(running.pid) - main,
        Redis: cpuOf(redis.pid),
      };
    },
    /** Resident, in MiB. */
    memory: () => ({ flotilla: memoryOf(running.pid), redis: memoryOf(redis.pid) }),
    peakMemory: () => peakMemoryOf(running.pid) + peakMemoryOf(redis.pid),
    stop: () => running.stop(),
    start: async () => void (running = await start()),
    join: (members, labelsOf) => joinAll(running.control, members, labelsOf),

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

    /** The COLLECTION/KEY of each write to the store, events apart, while something goes on. */
    async writesDuring(action) {
      const store = await RedisStore.open({ url: redis.url, envelope: unopened });
      const collections = (await store.collections()).filter((name) => name !== 'events');
      const [scope, keys] = [new Scope(), []];
      const batches = store.follow(collections, await store.revision(), scope.signal);
      async function collect() {
        for await (const { changes } of batches) {
          for (const { collection, key } of changes) keys.push(`${collection}/${key}`);
        }
      }
      await Promise.race([collect(), action()]).finally(scope.end);
      await store.close();
      return keys;
    },
  };
}
