import type { Environment } from '@flotilla/base';
import { Compactor, keyOf, type KubeObject, type ObjectName, revisionOf } from '@flotilla/kube';
import {
  afterCreate,
  afterDelete,
  afterUpdate,
  alreadyExists,
  collectionOf,
  isFinished,
  type Kind,
  modified,
} from '@flotilla/kube/kind';
import { ABSENT, type Fence, isWrite, type Step, type Store } from './contract.ts';
import { atRevision, storableJson } from './entries.ts';
import type { Operation } from './operations.ts';

/** Throws to refuse that an object is stored so. */
export type Admit = (stored: KubeObject | undefined, result: KubeObject) => void;

/** Who makes a change. A user is named by the server that has authenticated them, and never by the request. */
export type Author = { readonly user: string; readonly impersonator?: string } | { readonly service: string };

/** What one write has done. */
export interface Committed {
  readonly kind: Kind;
  readonly revision: number;
  readonly before?: KubeObject;
  readonly after?: KubeObject;
}

export interface CommitOptions {
  readonly author?: Author;
  /** Is shown what each operation would store, just before it is sent. For `write`, only the main one. */
  readonly admit?: Admit;
  readonly fence?: Fence;
  /** See `Step`. */
  readonly isBulk?: boolean;
  /** Checks everything, and writes nothing. */
  readonly dryRun?: boolean;
  /** Called before `Objects.onWritten`. */
  readonly onWritten?: (writes: readonly Written[]) => void;
}

/** One write of a transaction. A deletion has no object. */
export interface Written {
  readonly collection: string;
  readonly key: string;
  readonly revision: number;
  readonly isBulk: boolean;
  readonly object?: KubeObject;
}

interface Planned {
  readonly operation: Operation;
  readonly name: string;
  readonly step: Step;
  readonly result: KubeObject | undefined;
}

function resultOf(operation: Operation, environment: Environment): KubeObject | undefined {
  switch (operation.type) {
    case 'create':
      return afterCreate(operation.kind, operation.draft, environment);
    case 'update':
      return afterUpdate(operation.kind, operation.stored, operation.draft, environment);
    case 'remove':
      return afterDelete(operation.kind, operation.stored, operation.finalizers, environment);
    case 'require':
      return operation.stored;
  }
}

function plan(operation: Operation, environment: Environment, compactor: Compactor): Planned {
  const stored = operation.type === 'create' ? undefined : operation.stored;
  const result = resultOf(operation, environment);
  const name = operation.type === 'require' ? operation.name : ((stored ?? result)?.metadata ?? { name: '' });
  const [collection, key] = [collectionOf(operation.kind), keyOf(name)];
  const expected = stored ? revisionOf(stored) : ABSENT;
  const planned = (step: Step) => ({ operation, name: name.name, step, result });
  if (operation.type === 'require' && operation.ignoresStatus) {
    return planned({ action: 'checkSpec', collection, key, expected });
  }
  if (!result || result === stored) return planned({ action: 'check', collection, key, expected });
  if (isFinished(result)) return planned({ action: 'delete', collection, key, expected });
  const value = compactor.frozen(result, stored);
  return planned({ action: 'put', collection, key, expected, value, previous: stored });
}

function writtenBy(steps: readonly Step[], last: number): Written[] {
  const writes = steps.filter(isWrite);
  return writes.map((step, index) => {
    const { collection, key, isBulk = false } = step;
    const revision = last - writes.length + index + 1;
    return {
      collection,
      key,
      revision,
      isBulk,
      object: step.action === 'put' ? atRevision(step.value, revision) : undefined,
    };
  });
}

const committedBy = (planned: readonly Planned[], writes: readonly Written[]): Committed[] =>
  planned
    .filter(({ step }) => isWrite(step))
    .map(({ operation }, index) => {
      const { revision, object } = writes[index] as Written;
      return {
        kind: operation.kind,
        revision,
        before: 'stored' in operation ? operation.stored : undefined,
        after: object,
      };
    });

function checkAdmitted({ step }: Planned, { admit }: CommitOptions): void {
  if (step.action === 'put') admit?.(step.previous, step.value);
}

function asDryRun(step: Step): Step {
  if (step.action === 'put') storableJson(step.value);
  return isWrite(step) ? { ...step, action: 'check' } : step;
}

/** Kubernetes objects over a store. Every writer goes through it, so all get the same defaults, rules and metadata. */
export class Objects {
  /** Called for each transaction that is acknowledged here. */
  onWritten?: (writes: readonly Written[]) => void;
  /** The same, with what was replaced and by whom. */
  onCommitted?: (changes: readonly Committed[], author?: Author) => void;
  readonly #compactor = new Compactor();
  #latest: Promise<unknown> = Promise.resolve();

  constructor(
    readonly store: Store,
    readonly environment: Environment,
  ) {}

  async get<T extends KubeObject>(kind: Kind<T>, name: ObjectName): Promise<T | undefined> {
    const entry = await this.store.get(collectionOf(kind), keyOf(name));
    return entry?.value as T | undefined;
  }

  async list<T extends KubeObject>(kind: Kind<T>, namespace?: string): Promise<T[]> {
    const { entries } = await this.store.list(collectionOf(kind), { prefix: namespace && `${namespace}/` });
    return entries.map(({ value }) => value as T);
  }

  /** Commits a transaction, and returns its revision. One that would change nothing is not sent. */
  async commit(operations: readonly Operation[], options: CommitOptions = {}): Promise<number | undefined> {
    const planned = operations.map((operation) => plan(operation, this.environment, this.#compactor));
    for (const one of planned) checkAdmitted(one, options);
    return planned.some(({ step }) => isWrite(step)) ? this.#send(planned, options) : undefined;
  }

  /**
   * Commits one operation, on these conditions, and returns the object as it then is or last was. It is sent even if it
   * changes nothing, so that the answer waits for Redis's replicas like any other.
   */
  async write<T extends KubeObject>(
    operation: Operation<T>,
    conditions: readonly Operation[] = [],
    options: CommitOptions = {},
  ): Promise<T> {
    const main = plan(operation, this.environment, this.#compactor);
    checkAdmitted(main, options);
    // The main step goes last, so that the transaction's revision is its own.
    const revision = await this.#send(
      [...conditions.map((one) => plan(one, this.environment, this.#compactor)), main],
      options,
    );
    const result = main.result as T;
    return revision === undefined || !isWrite(main.step)
      ? result
      : atRevision(main.step.action === 'put' ? (main.step.value as T) : result, revision);
  }

  /** Waits until the last commit that has been sent has ended, in whatever way. */
  async answered(): Promise<void> {
    await this.#latest.catch(() => undefined);
  }

  #send(planned: readonly Planned[], options: CommitOptions): Promise<number | undefined> {
    return (this.#latest = this.#transact(planned, options));
  }

  async #transact(
    planned: readonly Planned[],
    { fence, isBulk, dryRun, onWritten, author }: CommitOptions,
  ): Promise<number | undefined> {
    const isByUser = author && 'user' in author;
    const marked = (step: Step): Step => (isBulk || isByUser ? { ...step, isBulk, isByUser } : step);
    const steps = planned.map(({ step }) => (dryRun ? asDryRun(step) : marked(step)));
    const result = await this.store.commit(steps, fence);
    if (result.outcome === 'conflict') {
      const { operation, name } = planned[result.index] as Planned;
      throw (operation.type === 'create' ? alreadyExists : modified)(operation.kind, name);
    }
    if (dryRun) return undefined;
    const writes = writtenBy(steps, result.revision);
    onWritten?.(writes);
    this.onWritten?.(writes);
    this.onCommitted?.(committedBy(planned, writes), author);
    return result.revision;
  }
}
