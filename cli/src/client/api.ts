import { setTimeout as sleep } from 'node:timers/promises';
import { connectTo, type Endpoint, pathOf } from '@flotilla/kube-client';
import {
  FlotillaError,
  ignoring,
  type Kind,
  type KubeObject,
  listAt,
  type ObjectName,
  Scope,
  typeOf,
} from '@flotilla/model';
import { type KubeconfigChoice, loadKubeconfig } from './kubeconfig.ts';

const POLL_INTERVAL = 200;

/** A Kubernetes API server, addressed by kinds and names. Its errors say which server it is. */
export class Api {
  readonly #client;
  readonly #signal = new Scope().signal;

  constructor(
    readonly endpoint: Endpoint,
    private readonly role: string,
  ) {
    this.#client = connectTo(endpoint);
  }

  static async open(choice: KubeconfigChoice, role = 'the control plane'): Promise<Api> {
    return new Api(await loadKubeconfig(choice), role);
  }

  async request(method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE', path: string, body?: object): Promise<unknown> {
    const contentType = method === 'PATCH' ? 'application/merge-patch+json' : undefined;
    return this.#client.request(method, path, { signal: this.#signal, body, contentType }).catch((cause: unknown) => {
      if (!(cause instanceof FlotillaError)) throw cause;
      throw new FlotillaError(cause.code, `${this.role} at ${this.endpoint.server}: ${cause.message}`, { cause });
    });
  }

  get<T extends KubeObject>(kind: Kind<T>, name: ObjectName): Promise<T | undefined> {
    return this.request('GET', pathOf(kind, name)).catch(ignoring('NotFound')) as Promise<T | undefined>;
  }

  async list<T extends KubeObject>(kind: Kind<T>, namespace?: string): Promise<readonly T[]> {
    return listAt(await this.request('GET', pathOf(kind, { namespace })), 'items') as T[];
  }

  create<T extends KubeObject>(kind: Kind<T>, fields: Draft, { dryRun = false } = {}): Promise<T> {
    const path = pathOf(kind, { namespace: fields.metadata.namespace }) + (dryRun ? '?dryRun=All' : '');
    return this.request('POST', path, { ...typeOf(kind), ...fields }) as Promise<T>;
  }

  /** Creates the object, unless one of that name is there. */
  async ensure(kind: Kind, fields: Draft): Promise<void> {
    await this.create(kind, fields).catch(ignoring('AlreadyExists'));
  }

  async patch(kind: Kind, name: ObjectName, change: object): Promise<void> {
    await this.request('PATCH', pathOf(kind, name), change);
  }

  async remove(kind: Kind, name: ObjectName): Promise<void> {
    await this.request('DELETE', pathOf(kind, name)).catch(ignoring('NotFound'));
  }
}

type Draft = Pick<KubeObject, 'metadata'> & Readonly<Record<string, unknown>>;

/** Asks until there is an answer, or the time is up. */
export async function poll<T>(milliseconds: number, ask: () => Promise<T | undefined | false>): Promise<T | undefined> {
  const deadline = Date.now() + milliseconds;
  for (;;) {
    const answer = await ask();
    if (answer) return answer;
    if (Date.now() >= deadline) return undefined;
    await sleep(POLL_INTERVAL);
  }
}
