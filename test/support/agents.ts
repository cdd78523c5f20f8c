// Runs the built `flotilla agent` beside a member.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { flotilla } from './flotilla.ts';

export function writeKubeconfig(path, { server, ca, token }) {
  const clusters = [{ name: 'a', cluster: { server, 'certificate-authority-data': btoa(ca) } }];
  const contexts = [{ name: 'a', context: { cluster: 'a', user: 'a' } }];
  writeFileSync(
    path,
    stringify({ 'current-context': 'a', contexts, clusters, users: [{ name: 'a', user: { token } }] }),
  );
  return path;
}

/** The arguments of an agent whose files are in this directory. Its bootstrap file is `NAME.bootstrap` there. */
export const agentArguments = (directory, name, member) => [
  'agent',
  ...['--bootstrap', join(directory, `${name}.bootstrap`), '--data-dir', join(directory, name)],
  ...['--cluster-kubeconfig', writeKubeconfig(join(directory, `${name}.kubeconfig`), member)],
];

/** Runs `flotilla join --pull`, which writes the bootstrap file. */
export async function joinForPull(dataDir, directory, name, ...flags) {
  const output = ['-o', join(directory, `${name}.bootstrap`), '--kubeconfig', join(dataDir, 'kubeconfig')];
  const joining = flotilla(['join', name, '--pull', ...output, ...flags]);
  if ((await joining.exit) !== 0) throw new Error(joining.output());
}
