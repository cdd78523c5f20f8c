import type { Endpoint } from '@flotilla/kube-client';
import { type Cluster, keyOf, type KubeObject, stringAt } from '@flotilla/model';

/** How to reach a cluster, given the Secret that it names, or why there is no way. */
export function endpointOf({ spec }: Cluster, secret: KubeObject | undefined): Endpoint | { fault: string } {
  if (spec.syncMode !== 'Push') return { fault: 'only syncMode: Push is supported' };
  if (!spec.apiEndpoint) return { fault: 'spec.apiEndpoint is not set' };
  if (!spec.secretRef) return { fault: 'spec.secretRef is not set' };
  if (!secret) return { fault: `Secret ${keyOf(spec.secretRef)} does not exist` };
  const read = (key: string) =>
    Buffer.from(stringAt(secret, 'data', key) ?? '', 'base64')
      .toString()
      .trim();
  const token = read('token');
  if (!/^[!-~]+$/.test(token)) return { fault: `Secret ${keyOf(spec.secretRef)} has no usable "token"` };
  return {
    server: spec.apiEndpoint,
    token,
    ca: read('caBundle') || undefined,
    serverName: read('serverName') || undefined,
    proxy: spec.proxyURL ? { url: spec.proxyURL, headers: spec.proxyHeader } : undefined,
    insecure: spec.insecureSkipTLSVerification,
  };
}
