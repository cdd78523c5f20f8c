import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FlotillaError, ignoring } from '@flotilla/base';
import { connect } from './connection.ts';
import { diskIsFull, isDiskFull } from './disk.ts';
import { reservePort } from './reserve-port.ts';

const POLL_INTERVAL_MS = 20;
const LOG_LINES_SHOWN = 3;

export const findRedisProgram = (): string | undefined =>
  ['redis-server', 'valkey-server'].find((program) => spawnSync(program, ['--version']).status === 0);

/** How many others are connected, or nothing if no server answers. */
async function otherClients(url: string): Promise<number | undefined> {
  const redis = await connect(url).catch(ignoring('ServiceUnavailable'));
  const info = await redis
    ?.info('clients')
    .catch(() => undefined)
    .finally(() => redis.disconnect());
  return info === undefined ? undefined : Number(/connected_clients:(\d+)/.exec(info)?.[1]) - 1;
}

function urlIn(config: string): string {
  const [, port, password] = /^port (\d+)\nrequirepass (\w+)$/m.exec(config) ?? [];
  return port && password ? `redis://:${password}@127.0.0.1:${port}` : '';
}

function requireSpace(directory: string): void {
  if (isDiskFull(directory)) throw new FlotillaError('ServiceUnavailable', diskIsFull(directory));
}

/** A durable Redis on loopback, with its files and its password in one directory. */
export class PrivateRedis {
  #child?: ChildProcess;

  private constructor(
    private readonly program: string,
    private readonly directory: string,
    readonly url: string,
  ) {}

  /** The server that is running in a directory, if one is. */
  static async find(directory: string): Promise<{ url: string; clients: number } | undefined> {
    const url = urlIn(await readFile(join(directory, 'redis.conf'), 'utf8').catch(() => ''));
    const clients = url ? await otherClients(url) : undefined;
    return clients === undefined ? undefined : { url, clients };
  }

  /** Starts the server, or takes over the one that a killed process left running. */
  static async open(program: string, directory: string): Promise<PrivateRedis> {
    const previous = await PrivateRedis.find(directory);
    if (previous?.clients === 0) return new PrivateRedis(program, directory, previous.url);
    if (previous) throw new FlotillaError('Conflict', `${directory} is in use by another process`);

    const config = [
      `port ${await reservePort()}`,
      `requirepass ${randomBytes(24).toString('hex')}`,
      'bind 127.0.0.1',
      'appendonly yes',
      'appendfsync always',
      'maxmemory-policy noeviction',
      'save ""',
      'logfile redis.log',
      'pidfile redis.pid',
      'set-proc-title no',
    ].join('\n');
    await mkdir(directory, { recursive: true, mode: 0o700 });
    requireSpace(directory);
    await writeFile(join(directory, 'redis.conf'), `${config}\n`, { mode: 0o600 });
    const redis = new PrivateRedis(program, directory, urlIn(config));
    await redis.start();
    return redis;
  }

  async start(): Promise<void> {
    requireSpace(this.directory);
    const child = spawn(this.program, [join(this.directory, 'redis.conf')], { cwd: this.directory, stdio: 'ignore' });
    await once(child, 'spawn');
    this.#child = child;
    while ((await otherClients(this.url)) === undefined) {
      if (!this.#childRuns()) {
        const log = join(this.directory, 'redis.log');
        throw new FlotillaError('ServiceUnavailable', `${this.program} stopped while starting: see ${log}`);
      }
      await sleep(POLL_INTERVAL_MS);
    }
  }

  /** Starts the server again if it has died, and then returns the end of its log, which may say why. */
  async restartIfStopped(): Promise<string[] | undefined> {
    if (this.#child ? this.#childRuns() : (await otherClients(this.url)) !== undefined) return undefined;
    const log = await readFile(join(this.directory, 'redis.log'), 'utf8').catch(() => '');
    await this.start();
    return log.trimEnd().split('\n').slice(-LOG_LINES_SHOWN);
  }

  async stop(signal: 'SIGTERM' | 'SIGKILL' = 'SIGTERM'): Promise<void> {
    if (!this.#child) {
      const redis = await connect(this.url).catch(ignoring('ServiceUnavailable'));
      // It closes the connection in place of a reply.
      await redis?.shutdown().catch(() => redis.disconnect());
    } else if (this.#childRuns()) {
      this.#child.kill(signal);
      await once(this.#child, 'exit');
    }
  }

  #childRuns(): boolean {
    return this.#child?.exitCode === null && this.#child.signalCode === null;
  }
}
