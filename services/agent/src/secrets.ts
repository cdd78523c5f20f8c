import { gunzipSync, gzipSync } from 'node:zlib';
import { digestOf, hasCode, ignoring } from '@flotilla/base';
import { listAt, parseJson, stringAt, stringifyJson } from '@flotilla/base/json';
import { AGENT_LABEL } from '@flotilla/kinds/cluster';
import type { KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { type KubeClient, pathOf } from '@flotilla/kube-client';

const TYPE = 'flotilla.dev/agent-state';
const FIELD = 'state.json.gz';
const PAGE_LENGTH = '100';

/** One that someone has damaged counts as empty. */
function valueIn(secret: KubeObject): unknown {
  try {
    return parseJson(gunzipSync(Buffer.from(stringAt(secret, 'data', FIELD) ?? '', 'base64')).toString());
  } catch {
    return undefined;
  }
}

/** Values that an agent keeps on its member, each in a Secret. So they are protected exactly as the member's own are. */
export class Secrets {
  /** By name. Every write names the version that it replaces, so one that arrives late changes nothing. */
  readonly #versions = new Map<string, string | undefined>();

  constructor(
    private readonly client: KubeClient,
    private readonly namespace: string,
    private readonly cluster: string,
  ) {}

  nameOf(kind: string, key?: string): string {
    return [this.cluster, kind, key && digestOf(key)].filter(Boolean).join('.');
  }

  async *list(signal: AbortSignal): AsyncIterable<[name: string, value: unknown]> {
    const [{ client, namespace }, labelSelector] = [this, `${AGENT_LABEL}=${this.cluster}`];
    let next: string | undefined = '';
    do {
      const query = new URLSearchParams({ labelSelector, limit: PAGE_LENGTH, continue: next }).toString();
      const page: unknown = await client.request('GET', `${pathOf(builtIn.Secret, { namespace })}?${query}`, {
        signal,
      });
      for (const secret of listAt(page, 'items') as KubeObject[]) {
        this.#versions.set(secret.metadata.name, secret.metadata.resourceVersion);
        yield [secret.metadata.name, valueIn(secret)];
      }
      next = stringAt(page, 'metadata', 'continue');
    } while (next);
  }

  async read(name: string, signal: AbortSignal): Promise<unknown> {
    const secret = (await this.client.request('GET', this.#pathTo(name), { signal }).catch(ignoring('NotFound'))) as
      KubeObject | undefined;
    if (secret) this.#versions.set(name, secret.metadata.resourceVersion);
    else this.#versions.delete(name);
    return secret && valueIn(secret);
  }

  /** After a lost race it fails, and knows the version for the next attempt. */
  async write(name: string, value: unknown, signal: AbortSignal): Promise<void> {
    const [{ client, namespace, cluster }, resourceVersion] = [this, this.#versions.get(name)];
    const body = {
      ...typeOf(builtIn.Secret),
      metadata: { namespace, name, resourceVersion, labels: { [AGENT_LABEL]: cluster } },
      type: TYPE,
      data: { [FIELD]: gzipSync(stringifyJson(value), { level: 1, memLevel: 4 }).toString('base64') },
    };
    const path = this.#pathTo(resourceVersion && name);
    const stored = await client
      .request(resourceVersion ? 'PUT' : 'POST', path, { body, signal })
      .catch(async (error: unknown) => {
        if (hasCode(error, 'Conflict', 'AlreadyExists', 'NotFound')) await this.read(name, signal);
        throw error;
      });
    this.#versions.set(name, stringAt(stored, 'metadata', 'resourceVersion'));
  }

  async remove(name: string, signal: AbortSignal): Promise<void> {
    await this.client.request('DELETE', this.#pathTo(name), { signal }).catch(ignoring('NotFound'));
    this.#versions.delete(name);
  }

  #pathTo(name: string | undefined): string {
    return pathOf(builtIn.Secret, { namespace: this.namespace, name });
  }
}
