// A real API server, with its own etcd, that may be stopped and started again.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCredentials, issueServerCertificate } from '@flotilla/auth';
import { reservePort } from '@flotilla/store';
import { apiAt } from './api.ts';
import { temporaryDirectory } from './flotilla.ts';
import { localhost } from './localhost.ts';
import { until } from './until.ts';

export function requireMemberPrograms() {
  const missing = ['etcd', 'kube-apiserver'].filter((program) => spawnSync(program, ['--version']).error);
  if (missing.length === 0) return;
  throw new Error(
    `real members need ${missing.join(' and ')} on the PATH: conda-forge has them in etcd and kubernetes-server`,
  );
}

/** `defer` is given what to undo, the last of it first. `flags` are more for kube-apiserver. */
export async function realMember(defer, flags = {}, host = localhost) {
  requireMemberPrograms();
  const { authority, tokens } = await createCredentials();
  const { cert, key } = await issueServerCertificate(authority, [host.address]);
  const [port, ...etcdPorts] = await Promise.all([reservePort(), reservePort(), reservePort()]);

  const directory = temporaryDirectory();
  defer(directory.remove);
  function run(program, flags) {
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const child = host.spawn(program, args, { cwd: directory.path, stdio: 'ignore' });
    const exit = once(child, 'exit');
    const kill = () => (child.kill('SIGKILL'), exit);
    defer(kill);
    return kill;
  }

  const files = { cert, key, tokens: `${tokens.admin},admin,admin,system:masters` };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory.path, name), content);
  const [store, peer] = etcdPorts.map((one) => `http://127.0.0.1:${one}`);

  const member = {
    ...apiAt({ server: `https://${host.address}:${port}`, ca: authority.cert, token: tokens.admin }),
    /** Starts etcd too. */
    async boot() {
      run('etcd', {
        'data-dir': join(host.directory ?? directory.path, 'etcd'),
        'listen-client-urls': store,
        'advertise-client-urls': store,
        'listen-peer-urls': peer,
        // It would otherwise name a default port, which may be someone else's.
        'initial-advertise-peer-urls': peer,
        'initial-cluster': `default=${peer}`,
      });
      await member.start();
    },
    async start() {
      member.kill = run('kube-apiserver', {
        'etcd-servers': store,
        'bind-address': host.address,
        'advertise-address': host.address,
        'endpoint-reconciler-type': 'none',
        'secure-port': port,
        'tls-cert-file': 'cert',
        'tls-private-key-file': 'key',
        'token-auth-file': 'tokens',
        'service-account-issuer': 'https://own',
        'service-account-key-file': 'cert',
        'service-account-signing-key-file': 'key',
        ...flags,
      });
      await until('kube-apiserver is ready', async () => (await member.call('GET', '/readyz')) === 'ok');
    },
  };
  await member.boot();
  return member;
}
