// A durable Redis primary with replicas and Sentinels. It does not need vitest.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createAuthority, issueServerCertificate } from '@flotilla/auth';
import { findRedisProgram, reservePort } from '@flotilla/store';
import { connect } from '@flotilla/store/testing';
import { localhost } from './localhost.ts';
import { until as poll } from './until.ts';

const NAME = 'main';
const RECOMMENDED = [
  'appendonly yes',
  'appendfsync always',
  'maxmemory-policy noeviction',
  'repl-timeout 15',
  'save ""',
];

const until = (what, attempt) => poll(what, attempt, { timeoutMs: 60_000, intervalMs: 25 });

async function certificatesIn(directory, authority) {
  const { cert, key } = await issueServerCertificate(authority);
  const files = { 'tls-ca-cert-file': authority.cert, 'tls-cert-file': cert, 'tls-key-file': key };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
  const settings = Object.keys(files).map((name) => `${name} ${join(directory, name)}`);
  return { authority, caFile: join(directory, 'tls-ca-cert-file'), settings };
}

/** One process. It keeps its files when it is killed, with whatever role the Sentinels last wrote there. */
function redisProcess(root, { host, port }, access, config, args = []) {
  const [directory, log] = [join(host.directory ?? root, String(port)), join(root, `${port}.log`)];
  const file = join(directory, 'redis.conf');
  mkdirSync(directory);
  writeFileSync(file, [`bind ${host.address}`, `logfile ${log}`, `dir ${directory}`, ...config, ''].join('\n'), {
    flush: true,
  });
  let child;
  let isPaused = false;
  const isAlive = () => child?.exitCode === null && child.signalCode === null;

  /** Sends one command, on a connection of its own. */
  async function call(...command) {
    const redis = await connect(access);
    return redis.call(...command).finally(() => redis.disconnect());
  }
  return {
    host,
    port,
    log,
    url: access.url,
    call,
    pid: () => child.pid,
    answers: () => isAlive() && !isPaused,
    async start() {
      if (isAlive()) return;
      [child, isPaused] = [host.spawn(findRedisProgram(), [file, ...args], { stdio: 'ignore' }), false];
      await until(`port ${port} answers`, async () => !isAlive() || call('PING'));
      if (!isAlive()) throw new Error(`Redis stopped:\n${readFileSync(log, 'utf8')}`);
    },
    /** Waits for it to end, unless the signal only pauses or resumes it. */
    async kill(signal = 'SIGKILL') {
      if (!isAlive()) return;
      child.kill(signal);
      isPaused = signal === 'SIGSTOP';
      if (!isPaused && signal !== 'SIGCONT') await once(child, 'exit');
    },
  };
}

/** With no Sentinels, `url` is the first server's. With `tls`, pass `caFile` as `--redis-ca-file`. `hosts` are the servers', and then the Sentinels'. */
export async function startSentinels({
  replicas = 2,
  sentinels: sentinelCount = 3,
  tls = false,
  authority,
  password = '',
  downAfterMilliseconds = 1000,
  settings = [],
  hosts = Array(1 + replicas + sentinelCount).fill(localhost),
} = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'flotilla-sentinels-'));
  const certificates = tls ? await certificatesIn(directory, authority ?? (await createAuthority())) : undefined;
  const places = await Promise.all(hosts.map(async (host) => ({ host, port: await reservePort() })));
  const [serverPlaces, sentinelPlaces] = [places.slice(0, 1 + replicas), places.slice(1 + replicas)];
  const at = ({ host, port }, separator = ' ') => host.address + separator + port;
  const [scheme, escaped, quoted] = [tls ? 'rediss' : 'redis', encodeURIComponent(password), JSON.stringify(password)];
  const start = `://${password && `:${escaped}@`}`;
  const trust = { ca: certificates?.authority.cert };

  function processOn(place, config, args) {
    const { port } = place;
    const listening = tls
      ? ['port 0', `tls-port ${port}`, 'tls-replication yes', 'tls-auth-clients no', ...certificates.settings]
      : [`port ${port}`];
    const access = { url: `${scheme}${start}${at(place, ':')}`, tls: trust };
    const all = [...listening, ...(password ? [`requirepass ${quoted}`] : []), ...config];
    return redisProcess(directory, place, access, all, args);
  }
  const servers = serverPlaces.map((place, index) =>
    processOn(place, [
      ...RECOMMENDED,
      ...settings,
      'repl-diskless-sync-delay 0',
      ...(password ? [`masterauth ${quoted}`] : []),
      ...(index > 0 ? [`replicaof ${at(serverPlaces[0])}`] : []),
    ]),
  );
  const idOf = ({ port }) => String(port).padStart(40, '0');
  const sentinels = sentinelPlaces.map((place) =>
    processOn(
      place,
      [
        `sentinel myid ${idOf(place)}`,
        `sentinel monitor ${NAME} ${at(serverPlaces[0])} ${Math.floor(sentinelCount / 2) + 1}`,
        `sentinel down-after-milliseconds ${NAME} ${downAfterMilliseconds}`,
        // After a split vote they wait for twice this.
        `sentinel failover-timeout ${NAME} ${Math.max(3000, 2 * downAfterMilliseconds)}`,
        ...(password ? [`sentinel auth-pass ${NAME} ${quoted}`] : []),
        // They would take seconds to find each other.
        ...sentinelPlaces
          .filter((other) => other !== place)
          .map((other) => `sentinel known-sentinel ${NAME} ${at(other)} ${idOf(other)}`),
      ],
      ['--sentinel'],
    ),
  );
  const answering = (processes) => processes.filter((one) => one.answers());

  /** The server that every running Sentinel names, once they agree on one that is running. */
  const primary = () =>
    until('there is a primary', async () => {
      if (sentinelCount === 0) return servers[0];
      const named = await Promise.all(
        answering(sentinels).map((one) => one.call('SENTINEL', 'GET-MASTER-ADDR-BY-NAME', NAME)),
      );
      return answering(servers).find(({ port }) => named.length > 0 && named.every(([, one]) => Number(one) === port));
    });

  /** Waits until every other running server replicates the primary, and returns that. */
  const settled = () =>
    until('the replicas are in step', async () => {
      const current = await primary();
      const others = answering(servers).filter((one) => one !== current);
      const info = await current.call('INFO', 'replication');
      return others.every(({ port }) => info.includes(`port=${port},state=online`)) && current;
    });

  /** Asks for a failover while the primary runs, and returns the new one. */
  async function failover() {
    const old = await settled();
    await until('a failover begins', () => answering(sentinels)[0].call('SENTINEL', 'FAILOVER', NAME));
    return until('the primary has changed', () => primary().then((current) => current !== old && current));
  }

  async function dispose() {
    await Promise.all([...sentinels, ...servers].map((one) => one.kill()));
    rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    for (const server of servers) await server.start();
    await until('the replicas are online', async () => (await servers[0].call('ROLE'))[2].length === replicas);
    await Promise.all(sentinels.map((one) => one.start()));
    for (const one of sentinels) {
      const known = async () => (await one.call('SENTINEL', 'REPLICAS', NAME)).length === replicas;
      await until('the Sentinels know the replicas', known);
    }
    await settled();
  } catch (error) {
    await dispose();
    throw error;
  }
  const addresses = sentinelPlaces.map((place) => at(place, ':')).join(',');
  const query = password && `?sentinelPassword=${escaped}`;
  const url = sentinelCount > 0 ? `${scheme}+sentinel${start}${addresses}/${NAME}${query}` : servers[0].url;
  return {
    url,
    /** What `RedisStore.open` takes. */
    access: { url, tls: trust },
    authority: certificates?.authority,
    caFile: certificates?.caFile,
    servers,
    sentinels,
    primary,
    settled,
    failover,
    dispose,
  };
}
