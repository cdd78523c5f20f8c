import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { reservePort } from '@flotilla/store';
import { startTestRedis } from '@flotilla/store/testing';
import { apisIn } from '../support/api.ts';
import { flotilla, temporaryDirectory } from '../support/flotilla.ts';

const SERVICES = [
  'interpreter',
  'api',
  'scheduler',
  'detector',
  'binding',
  'executor',
  'gateway',
  'autoscaler',
  'network',
  'search',
  'demo',
];

/** Redis, and a process for each service and for the simulated members. */
export async function processStack() {
  const [redis, directory] = [await startTestRedis(), temporaryDirectory()];
  const ports = {};
  for (const service of SERVICES) ports[service] = await reservePort();
  const env = {
    FLOTILLA_REDIS: redis.server.url,
    FLOTILLA_DATA_DIR: directory.path,
    FLOTILLA_INTERPRETER: `127.0.0.1:${ports.interpreter}`,
  };
  const running = new Map();

  async function start(service) {
    const args = service === 'demo' ? ['demo'] : ['serve', service, '--port', ports.api, '--grpc-port', ports[service]];
    running.set(service, flotilla(args, env));
    await running.get(service).printed(/"msg":"ready"/);
  }
  const stopAll = () => Promise.all([...running.values()].map((one) => one.stop()));

  const stack = {
    ports,
    start,
    kill: (service) => running.get(service).stop('SIGKILL'),
    logOf: async (service) => running.get(service).output(),
    async up() {
      await redis.server.restartIfStopped();
      await Promise.all(SERVICES.map(start));
      stack.control = apisIn(join(directory.path, 'kubeconfig')).flotilla;
      stack.serviceToken = readFileSync(join(directory.path, 'credentials/service.token'), 'utf8').trim();
      stack.members = apisIn(join(directory.path, 'members.kubeconfig'));
    },
    async down() {
      await stopAll();
      await redis.server.stop();
    },
    async dispose() {
      await stopAll();
      await redis.dispose();
      directory.remove();
    },
  };
  return stack;
}
