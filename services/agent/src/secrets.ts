import { gunzipSync, gzipSync } from 'node:zlib';
import { type Clock, digestOf, hasCode, ignoring, Scope } from '@flotilla/base';
import { listAt, parseJson, stringAt, stringifyJson } from '@flotilla/base/json';
import { AGENT_LABEL } from '@flotilla/kinds/cluster';
import type { KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { Informer, type KubeClient, pathOf } from '@flotilla/kube-client';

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
  /** By name. An update or a delete names the version that it is for, so one that arrives late undoes no later one. */
  readonly #versions = new Map<string, string | undefined>();
  /** The same, as the watch has them. */
  readonly #watched = new Map<string, string | undefined>();

  constructor(
    private readonly client: KubeClient,
    private readonly namespace: string,
    private readonly cluster: string,
  ) {}

  nameOf(kind: 'credentials' | 'settings' | 'work' | 'withdrawal', key?: string): string {
    return [this.cluster, kind, key && digestOf(key)].filter(Boolean).join('.');
  }

  async *list(signal: AbortSignal): AsyncIterable<[name: string, value: unknown]> {
    const [{ client, namespace }, labelSelector] = [this, this.#labelSelector];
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

  /** Tells of each one that is there, is written, or has gone. If it may not watch them, it only lists them. */
  watch(onSeen: (name: string) => void, clock: Clock, signal: AbortSignal): Promise<void> {
    const [scope, watched] = [new Scope(signal), this.#watched];
    const informer: Informer<{ name: string; resourceVersion?: string }> = new Informer(this.client, clock, {
      path: this.#pathTo(undefined),
      selectors: { labelSelector: this.#labelSelector },
      reduce: ({ metadata: { name, resourceVersion } }) => ({ name, resourceVersion }),
      onChange(before, after) {
        const { name = '' } = after ?? before ?? {};
        if (after) watched.set(name, after.resourceVersion);
        else watched.delete(name);
        onSeen(name);
      },
      onListed: () => {
        for (const name of this.#versions.keys()) if (!watched.has(name)) onSeen(name);
        if (hasCode(informer.failure, 'Forbidden')) scope.end();
      },
    });
    return informer.run(scope.signal);
  }

  knows(name: string): boolean {
    return this.#versions.has(name);
  }

  /** Either someone else has written it, or the watch is behind. */
  mayHaveChanged(name: string): boolean {
    return this.#watched.get(name) !== this.#versions.get(name);
  }

  async read(name: string, signal: AbortSignal): Promise<unknown> {
    const secret = (await this.client.request('GET', this.#pathTo(name), { signal }).catch(ignoring('NotFound'))) as
      KubeObject | undefined;
    if (secret) this.#versions.set(name, secret.metadata.resourceVersion);
    else this.#versions.delete(name);
    return secret && valueIn(secret);
  }

  async write(name: string, value: unknown, signal: AbortSignal): Promise<void> {
    const [{ namespace, cluster }, resourceVersion] = [this, this.#versions.get(name)];
    const body = {
      ...typeOf(builtIn.Secret),
      metadata: { namespace, name, resourceVersion, labels: { [AGENT_LABEL]: cluster } },
      type: TYPE,
      data: { [FIELD]: gzipSync(stringifyJson(value), { level: 1, memLevel: 4 }).toString('base64') },
    };
    const stored = await this.#send(resourceVersion ? 'PUT' : 'POST', name, body, signal);
    this.#versions.set(name, stringAt(stored, 'metadata', 'resourceVersion'));
  }

  /** Only as it was last read or written. */
  async remove(name: string, signal: AbortSignal): Promise<void> {
    if (!this.knows(name)) return;
    const preconditions = { resourceVersion: this.#versions.get(name) };
    await this.#send('DELETE', name, { preconditions }, signal).catch(ignoring('NotFound'));
    this.#versions.delete(name);
  }

  /** After a lost race it fails, and knows the version for the next attempt. */
  async #send(method: 'POST' | 'PUT' | 'DELETE', name: string, body: object, signal: AbortSignal): Promise<unknown> {
    try {
      return await this.client.request(method, this.#pathTo(method === 'POST' ? undefined : name), { body, signal });
    } catch (error) {
      if (hasCode(error, 'Conflict', 'AlreadyExists', 'NotFound')) await this.read(name, signal);
      throw error;
    }
  }

  get #labelSelector(): string {
    return `${AGENT_LABEL}=${this.cluster}`;
  }

  #pathTo(name: string | undefined): string {
    return pathOf(builtIn.Secret, { namespace: this.namespace, name });
  }
}
