// A real API server, with its own etcd, that a test may stop and start again.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCredentials, issueServerCertificate } from '@flotilla/auth';
import { freePort } from '@flotilla/store';
import { expect, onTestFinished } from 'vitest';
import { apiAt } from '../support/api.ts';
import { temporaryDirectory } from '../support/flotilla.ts';

export async function ownMember() {
  const directory = temporaryDirectory();
  onTestFinished(directory.remove);
  function run(program, flags) {
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const child = spawn(program, args, { cwd: directory.path, stdio: 'ignore' });
    const exit = once(child, 'exit');
    const kill = () => (child.kill('SIGKILL'), exit);
    onTestFinished(kill);
    return kill;
  }

  const { authority, tokens } = await createCredentials();
  const { cert, key } = await issueServerCertificate(authority);
  const files = { cert, key, tokens: `${tokens.admin},admin,admin,system:masters` };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory.path, name), content);
  const [port, ...etcdPorts] = await Promise.all([freePort(), freePort(), freePort()]);
  const [store, peer] = etcdPorts.map((one) => `http://127.0.0.1:${one}`);
  run('etcd', { 'listen-client-urls': store, 'advertise-client-urls': store, 'listen-peer-urls': peer });

  const member = {
    ...apiAt({ server: `https://127.0.0.1:${port}`, ca: authority.cert, token: tokens.admin }),
    async start() {
      member.kill = run('kube-apiserver', {
        'etcd-servers': store,
        'bind-address': '127.0.0.1',
        'advertise-address': '127.0.0.1',
        'endpoint-reconciler-type': 'none',
        'secure-port': port,
        'tls-cert-file': 'cert',
        'tls-private-key-file': 'key',
        'token-auth-file': 'tokens',
        'service-account-issuer': 'https://own',
        'service-account-key-file': 'cert',
        'service-account-signing-key-file': 'key',
      });
      await expect.poll(() => member.call('GET', '/readyz').catch(String), { interval: 100 }).toBe('ok');
    },
  };
  await member.start();
  return member;
}
