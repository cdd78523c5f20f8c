import { isIPv6 } from 'node:net';
import { trusting } from '@flotilla/base';
import { parseUntrustedJson, stringAt, stringifyJson } from '@flotilla/base/json';
import type { Webhook } from '@flotilla/kinds/webhook-configuration';
import type { KubeObject, ObjectName } from '@flotilla/kube';
import { Agent, request } from 'undici';

const DEFAULT_TIMEOUT_SECONDS = 10;
const MAX_REPLY_BYTES = 8 << 20;

interface Destination {
  readonly url: string;
  /** The name that the certificate must have, if not the URL's. */
  readonly servername?: string;
}

/** A Service on the control plane says where the webhook is. Without one, its name is left to DNS. */
export function destinationOf({ url, service }: Webhook['clientConfig'], stored: KubeObject | undefined): Destination {
  if (!service) return { url: url ?? '' };
  const { name, namespace, port = 443, path = '' } = service;
  const servername = `${name}.${namespace}.svc`;
  const host = stringAt(stored, 'spec', 'externalName') || stringAt(stored, 'spec', 'clusterIP') || servername;
  if (host === 'None') throw new Error(`Service ${namespace}/${name} is headless`);
  return { url: `https://${isIPv6(host) ? `[${host}]` : host}:${port}${path}`, servername };
}

export class WebhookClient {
  readonly #agents = new Map<string, Agent>();

  constructor(private readonly serviceNamed: (name: ObjectName) => Promise<KubeObject | undefined>) {}

  readonly post = async (
    { clientConfig, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS }: Webhook,
    body: object,
  ): Promise<unknown> => {
    const { service, caBundle = '' } = clientConfig;
    const { url, servername } = destinationOf(clientConfig, service && (await this.serviceNamed(service)));
    const signal = AbortSignal.timeout(timeoutSeconds * 1000);
    try {
      const reply = await request(`${url}?timeout=${timeoutSeconds}s`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', accept: 'application/json' },
        body: stringifyJson(body),
        dispatcher: this.#agentFor(caBundle, servername),
        signal,
      });
      const text = await reply.body.text();
      if (reply.statusCode >= 300) throw new Error(`it answered ${reply.statusCode}`);
      return parseUntrustedJson(text);
    } catch (error) {
      throw signal.aborted ? new Error(`it did not answer within ${timeoutSeconds} s`, { cause: error }) : error;
    }
  };

  /** Lets the calls that are under way finish. Later ones connect anew. */
  async reset(): Promise<void> {
    const agents = [...this.#agents.values()];
    this.#agents.clear();
    await Promise.all(agents.map((agent) => agent.close()));
  }

  #agentFor(caBundle: string, servername: string | undefined): Agent {
    const key = `${servername ?? ''} ${caBundle}`;
    const connect = { ...trusting(Buffer.from(caBundle, 'base64').toString()), ...(servername && { servername }) };
    const agent = this.#agents.get(key) ?? new Agent({ connect, maxResponseSize: MAX_REPLY_BYTES });
    this.#agents.set(key, agent);
    return agent;
  }
}
