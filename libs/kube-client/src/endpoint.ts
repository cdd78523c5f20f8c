import { createSecureContext } from 'node:tls';
import { trusting } from '@flotilla/base';
import type { StringMap } from '@flotilla/kube';
import { type Dispatcher, Pool, ProxyAgent } from 'undici';

const CONNECT_TIMEOUT_MS = 10_000;
/** Longer than between two probes, which would otherwise each pay for a handshake, and shorter than load balancers allow. */
const keepAliveTimeout = 30_000;

/** How to reach a Kubernetes API server, and who to be there. Certificates and keys are PEM. */
export interface Endpoint {
  readonly server: string;
  readonly token?: string;
  readonly clientCertificate?: { readonly cert: string; readonly key: string };
  /** Without it, the system's authorities are trusted. */
  readonly ca?: string;
  /** The name on the server's certificate, if it is not the one in `server`. */
  readonly serverName?: string;
  readonly insecure?: boolean;
  readonly proxy?: { readonly url: string; readonly headers?: StringMap };
  /** Sent with every request. */
  readonly headers?: Readonly<Record<string, string | string[]>>;
}

export function dispatcherFor(
  { server, ca, serverName, insecure, clientCertificate, proxy }: Endpoint,
  limits: { readonly maxResponseSize?: number } = {},
): Dispatcher {
  const tls = {
    // Reading the authority again would be a third of each connection's cost. A bad key is left to fail in a request.
    ...(clientCertificate
      ? { ...clientCertificate, ...trusting(ca) }
      : { secureContext: createSecureContext(trusting(ca)) }),
    ...(serverName && { servername: serverName }),
    rejectUnauthorized: !insecure,
    timeout: CONNECT_TIMEOUT_MS,
  };
  if (!proxy) return new Pool(new URL(server).origin, { ...limits, connect: tls, keepAliveTimeout });
  return new ProxyAgent({
    ...limits,
    uri: proxy.url,
    headers: proxy.headers,
    requestTls: tls,
    keepAliveTimeout,
    // A proxy that never answers CONNECT would otherwise hold a request for five minutes.
    clientFactory: (origin, options) => new Pool(origin, { ...options, headersTimeout: CONNECT_TIMEOUT_MS }),
  });
}
