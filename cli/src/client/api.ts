import { setTimeout as sleep } from 'node:timers/promises';
import type { Replies } from '@flotilla/api';
import { FlotillaError, hasCode, ignoring, Scope, systemEnvironment, withTimeout } from '@flotilla/base';
import { listAt, stringAt, valueAt } from '@flotilla/base/json';
import type { KubeObject, ObjectName, ObjectType } from '@flotilla/kube';
import { connectTo, type Endpoint, pathOf, type ReadOptions, type ResourceType } from '@flotilla/kube-client';
import { type Kind, typeOf } from '@flotilla/kube/kind';
import { type KubeconfigChoice, loadKubeconfig } from './kubeconfig.ts';
import { type Query, withQuery } from './query.ts';

const POLL_INTERVAL_MS = 200;

/** A Kubernetes API server, addressed by kinds and names. Its errors say which server it is. */
export class Api {
  readonly #client;
  readonly #resources = new Map<string, readonly unknown[]>();
  readonly #signal = new Scope().signal;

  readonly #failNamingServer = (cause: unknown): never => {
    if (!(cause instanceof FlotillaError)) throw cause;
    throw new FlotillaError(cause.code, `${this.role} at ${this.endpoint.server}: ${cause.message}`, { cause });
  };

  constructor(
    readonly endpoint: Endpoint & { readonly namespace?: string },
    private readonly role: string,
  ) {
    this.#client = connectTo(endpoint);
  }

  /** The kubeconfig's. */
  get namespace(): string {
    return this.endpoint.namespace || 'default';
  }

  static async open(choice: KubeconfigChoice, role = 'the control plane'): Promise<Api> {
    return new Api(await loadKubeconfig(choice), role);
  }

  async request(
    method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE',
    path: string,
    body?: object,
    contentType = method === 'PATCH' ? 'application/merge-patch+json' : undefined,
    onWarning?: (text: string) => void,
  ): Promise<unknown> {
    return this.#client
      .request(method, path, { signal: this.#signal, body, contentType, onWarning })
      .catch(this.#failNamingServer);
  }

  /** A GET that is given up after this long. Its errors do not name this server, which may only have passed them on. */
  read(path: string, timeoutMs: number): Promise<unknown> {
    return withTimeout(systemEnvironment.clock, timeoutMs, this.#signal, (signal) =>
      this.#client.request('GET', path, { signal }).catch((error: unknown) => {
        throw signal.aborted ? new FlotillaError('ServiceUnavailable', `no answer in ${timeoutMs / 1000} s`) : error;
      }),
    );
  }

  /** A GET in a form of the caller's choice. */
  fetch(path: string, options: ReadOptions): Promise<unknown> {
    return this.#client.request('GET', path, { ...options, signal: this.#signal }).catch(this.#failNamingServer);
  }

  /** The events of a watch, until the server ends it. */
  async *events(path: string, options: ReadOptions): AsyncGenerator<unknown, void> {
    try {
      yield* this.#client.stream(path, 0, this.#signal, options);
    } catch (error) {
      this.#failNamingServer(error);
    }
  }

  /** One of the admin queries. */
  ask<Path extends keyof Replies>(path: Path, query: Query): Promise<Replies[Path]> {
    const asking = this.#client.request('GET', withQuery(`/admin/v1/${path}`, query), { signal: this.#signal });
    // These are answers about what was asked, and have nothing to do with which server gave them.
    return asking.catch((error: unknown) =>
      hasCode(error, 'NotFound', 'BadRequest') ? Promise.reject(error) : this.#failNamingServer(error),
    ) as Promise<Replies[Path]>;
  }

  async *lines(path: string): AsyncGenerator<string, void> {
    try {
      yield* this.#client.lines(path, this.#signal);
    } catch (error) {
      this.#failNamingServer(error);
    }
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  /** Where objects of a kind are served. */
  async typeOf({
    apiVersion,
    kind,
  }: ObjectType): Promise<ResourceType & { namespaced: boolean; aliases: readonly unknown[] }> {
    const find = () =>
      this.#resources
        .get(apiVersion)
        ?.find((one) => stringAt(one, 'kind') === kind && !stringAt(one, 'name')?.includes('/'));
    // Asked again, since it may just have been defined.
    if (!find() && /^([\w.-]+\/)?\w+$/.test(apiVersion)) {
      const list = await this.request('GET', pathOf({ apiVersion, plural: '' })).catch(ignoring('NotFound'));
      this.#resources.set(apiVersion, listAt(list, 'resources'));
    }
    const plural = stringAt(find(), 'name');
    if (!plural) {
      const message = `${apiVersion} has no kind ${kind} here: is its CRD installed?`;
      throw new FlotillaError('NotFound', message, { fields: [{ field: 'kind', message }] });
    }
    const aliases = [plural, kind.toLowerCase(), stringAt(find(), 'singularName'), ...listAt(find(), 'shortNames')];
    return { apiVersion, plural, aliases, namespaced: valueAt(find(), 'namespaced') === true };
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

  patch<T extends KubeObject>(kind: Kind<T>, name: ObjectName, change: object): Promise<T> {
    return this.request('PATCH', pathOf(kind, name), change) as Promise<T>;
  }

  async remove(kind: Kind, name: ObjectName): Promise<void> {
    await this.request('DELETE', pathOf(kind, name)).catch(ignoring('NotFound'));
  }
}

type Draft = Pick<KubeObject, 'metadata'> & Readonly<Record<string, unknown>>;

/** Asks until there is an answer, or the time is up. */
export async function poll<T>(
  timeoutMs: number,
  ask: () => Promise<T | undefined | false>,
  intervalMs = POLL_INTERVAL_MS,
): Promise<T | undefined> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const answer = await ask();
    if (answer) return answer;
    if (Date.now() >= deadline) return undefined;
    await sleep(intervalMs);
  }
}
