// A process's encryption keys, which follow their file, and the work of bringing the store under the current one.
import type { KeyFile } from '@flotilla/auth';
import { acceptedIn, FlotillaError, mapRotation, phaseOf, type Rotation } from '@flotilla/base';
import { type Ports, replicasOf, SERVICES } from '@flotilla/runtime';
import {
  countNotSealedWith,
  encryptingEnvelope,
  type Envelope,
  keyIdOf,
  lastReencryption,
  type Lease,
  type RedisStoreOptions,
  reencrypt,
  type Store,
} from '@flotilla/store';

const CHECK_INTERVAL_MS = 2000;

/** Only the services count. Scheduled backups hold a lease too, and have no key. */
const allUse = (keyId: string, leases: readonly Lease[]) =>
  SERVICES.flatMap((service) => replicasOf(service, leases)).every(
    ({ credentials }) => credentials?.encryptionKeys?.current === keyId,
  );

export class Encryption {
  #file: KeyFile;
  #envelope: Envelope;
  /** A replica that was paused may have written with the old key after the last pass. */
  #hasFoundLeftovers = false;

  /** Always that of the keys as they are now. */
  readonly envelope: Envelope = {
    covers: (...args) => this.#envelope.covers(...args),
    seal: (...args) => this.#envelope.seal(...args),
    open: (...args) => this.#envelope.open(...args),
  };

  constructor(
    file: KeyFile,
    private readonly access: RedisStoreOptions,
  ) {
    this.#file = file;
    this.#envelope = encryptingEnvelope(acceptedIn(file));
  }

  get ids(): Rotation<string> {
    return mapRotation(this.#file, keyIdOf);
  }

  /** It refuses a file that no step of a rotation leads to, such as another control plane's. */
  replace(file: KeyFile): void {
    const { current } = this.#file;
    if (![...acceptedIn(file), ...file.retired.map(({ key }) => key)].some((key) => key.equals(current))) {
      throw new FlotillaError('BadRequest', `it lacks the key ${keyIdOf(current)}, which is in use`);
    }
    this.#file = file;
    this.#envelope = encryptingEnvelope(acceptedIn(file));
  }

  /** The stored objects that are not under the current key. It reads all that could be. */
  async countLeftovers(): Promise<number> {
    const count = await countNotSealedWith(this.ids.current, this.access);
    this.#hasFoundLeftovers ||= count > 0;
    return count;
  }

  /** It waits for every replica to use the current key, since one might lack it or go on writing with another. */
  async reencryptIfDue(store: Store, signal: AbortSignal): Promise<void> {
    const [{ current }, last] = [this.ids, await lastReencryption(store)];
    if (last === current && !this.#hasFoundLeftovers) return;
    if (last !== undefined && !allUse(current, await store.leases())) return;
    this.#hasFoundLeftovers = false;
    await reencrypt(store, current, this.access, signal);
  }

  keepReencrypting({ objects, tasks, log }: Ports<'objects' | 'tasks' | 'log'>): void {
    tasks.every(CHECK_INTERVAL_MS, async () => {
      if (phaseOf(this.#file) !== 'Switched') return;
      await this.reencryptIfDue(objects.store, tasks.signal).catch((err: unknown) => {
        if (!tasks.signal.aborted) log.warn({ err }, 'cannot encrypt the store with the new key');
      });
    });
  }
}
