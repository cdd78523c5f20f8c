import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { mapValues } from '@flotilla/base/json';
import type { Endpoint } from '@flotilla/kube-client';
import { type Address, formatAddress, isWildcard } from '@flotilla/runtime';
import { stringify } from 'yaml';

/** How a client on this machine reaches a server that listens at this address. */
export const localUrl = (address: Address): string =>
  `https://${formatAddress(isWildcard(address) ? { ...address, host: '127.0.0.1' } : address)}`;

/** One context for each entry. */
export function formatKubeconfig(contexts: Record<string, Endpoint>): string {
  const named = (describe: (endpoint: Endpoint, name: string) => object) =>
    Object.entries(mapValues(contexts, describe)).map(([name, fields]) => ({ name, ...fields }));
  const clusterOf = ({ server, ca, serverName, insecure, proxy }: Endpoint) => ({
    server,
    'certificate-authority-data': ca && Buffer.from(ca).toString('base64'),
    'tls-server-name': serverName,
    'insecure-skip-tls-verify': insecure || undefined,
    'proxy-url': proxy?.url,
  });
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': Object.keys(contexts)[0],
    clusters: named((endpoint) => ({ cluster: clusterOf(endpoint) })),
    users: named(({ token }) => ({ user: { token } })),
    contexts: named((_, name) => ({ context: { cluster: name, user: name } })),
  };
  return stringify(config, { lineWidth: 0, version: '1.1' });
}

/** The file appears whole, because scripts take its appearing to mean "ready". */
export async function writeKubeconfig(path: string, contexts: Record<string, Endpoint>): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${process.pid}`;
  await writeFile(draft, formatKubeconfig(contexts), { mode: 0o600 });
  await rename(draft, path);
}
