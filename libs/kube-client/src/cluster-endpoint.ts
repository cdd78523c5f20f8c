import { jsonEqual, stringAt } from '@flotilla/base/json';
import type { Cluster } from '@flotilla/kinds/cluster';
import { keyOf, type KubeObject } from '@flotilla/kube';
import type { Endpoint } from './endpoint.ts';
import { claimsOf } from './tokens.ts';

export const secretField = (secret: KubeObject | undefined, field: string): string =>
  Buffer.from(stringAt(secret, 'data', field) ?? '', 'base64')
    .toString()
    .trim();

/** Whether they are the same, but perhaps for another token of the same account. A connection then need not be made anew. */
export function isSameAccess(a: Endpoint, b: Endpoint): boolean {
  const accessOf = ({ token = '', ...rest }: Endpoint) => ({ ...rest, bearer: claimsOf(token).account ?? token });
  return jsonEqual(a, b) || jsonEqual(accessOf(a), accessOf(b));
}

/** How to reach a Push cluster, or why there is no way. As the impersonator, it uses that token if the cluster has one. */
export function endpointOf(
  { spec }: Cluster,
  secretNamed: (key: string) => KubeObject | undefined,
  role: 'executor' | 'impersonator' = 'executor',
): Endpoint | { fault: string } {
  const { secretRef, impersonatorSecretRef } = spec;
  if (!spec.apiEndpoint) return { fault: 'spec.apiEndpoint is not set' };
  if (!secretRef) return { fault: 'spec.secretRef is not set' };
  const bearer = (role === 'impersonator' && impersonatorSecretRef) || secretRef;
  const missing = [secretRef, bearer].map(keyOf).find((key) => !secretNamed(key));
  if (missing) return { fault: `Secret ${missing} does not exist` };
  const read = (field: string, from = secretRef) => secretField(secretNamed(keyOf(from)), field);
  const token = read('token', bearer);
  if (!/^[!-~]+$/.test(token)) return { fault: `Secret ${keyOf(bearer)} has no usable "token"` };
  return {
    server: spec.apiEndpoint,
    token,
    ca: read('caBundle') || undefined,
    serverName: read('serverName') || undefined,
    proxy: spec.proxyURL ? { url: spec.proxyURL, headers: spec.proxyHeader } : undefined,
    insecure: spec.insecureSkipTLSVerification,
  };
}
