import { mapValues } from '@flotilla/base/json';
import type { Endpoint } from '@flotilla/kube-client';
import { stringify } from 'yaml';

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
