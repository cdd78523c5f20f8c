import { execFile, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { reservePort } from '@flotilla/store';
import { DockerComposeEnvironment, Wait } from 'testcontainers';
import { apiAt, apisIn } from '../support/api.ts';
import { temporaryDirectory } from '../support/flotilla.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const FIRST_MEMBER_PORT = 5451;

export const hasDocker = () =>
  [['info'], ['compose', 'version']].every((args) => spawnSync('docker', args, { timeout: 20_000 }).status === 0);

/** The project's own docker-compose.yml, under a name and on ports that leave a running stack alone. */
export async function composeStack() {
  const [project, directory] = [`flotilla-test-${process.pid}`, temporaryDirectory()];
  const ports = {};
  const env = { FLOTILLA_DEMO_PORTS: '', FLOTILLA_PORT: String(await reservePort()) };
  for (const service of ['scheduler', 'interpreter', 'binding', 'detector', 'gateway']) {
    ports[service] = await reservePort();
    env[`FLOTILLA_${service.toUpperCase()}_PORT`] = String(ports[service]);
  }
  const compose = async (...args) => {
    const options = { cwd: ROOT, env: { ...process.env, ...env }, maxBuffer: 1 << 26 };
    return (await promisify(execFile)('docker', ['compose', '-p', project, '--profile', 'demo', ...args], options))
      .stdout;
  };
  async function apisFrom(file) {
    await compose('cp', `api:/var/lib/flotilla/${file}`, directory.path);
    return apisIn(join(directory.path, file));
  }

  let started;
  await compose('build');
  const stack = {
    ports,
    compose,
    kill: (service) => compose('kill', service),
    start: (service) => compose('up', '--wait', '--no-deps', service),
    logOf: (service) => compose('logs', '--no-log-prefix', service),
    async up() {
      started = await new DockerComposeEnvironment(ROOT, 'docker-compose.yml')
        .withProjectName(project)
        .withProfiles('demo')
        .withEnvironment(env)
        .withDefaultWaitStrategy(Wait.forHealthCheck())
        .withWaitStrategy('init-1', Wait.forOneShotStartup())
        .up();
      stack.control = (await apisFrom('kubeconfig')).flotilla;
      stack.serviceToken = (
        await compose('exec', '-T', 'api', 'cat', '/var/lib/flotilla/credentials/service.token')
      ).trim();
      const members = Object.entries(await apisFrom('members.kubeconfig')).map(([name, access], index) => {
        const port = started.getContainer('demo-1').getMappedPort(FIRST_MEMBER_PORT + index);
        return [name, apiAt({ ...access, server: `https://127.0.0.1:${port}` })];
      });
      stack.members = Object.fromEntries(members);
    },
    down: () => started.down({ removeVolumes: false, timeout: 10_000 }),
    dispose: () => compose('down', '--volumes').finally(directory.remove),
  };
  return stack;
}
