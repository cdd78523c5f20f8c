import { type KeyObject, X509Certificate } from 'node:crypto';
import { acceptedIn, authorityIdOf, mapRotation, type Rotation } from '@flotilla/base';
import type { KeyPair } from './certificates.ts';

const MAX_USER_NAME_LENGTH = 100;

export interface Authority extends KeyPair {
  /** By its key, so a renewal of its certificate keeps it. */
  readonly id: string;
}

/** The control plane's authority, and while that is being replaced the other one. It changes while the process runs. */
export class Authorities {
  /** Who last showed a client certificate or a token that a previous authority has signed. */
  lastUseOfPrevious?: { readonly user: string; readonly time: number };
  #rotation: Rotation<Authority>;
  /** Also of those that have been dropped, since a connection outlasts the trust that it was opened with. */
  readonly #publicKeys = new Map<string, KeyObject>();
  readonly #listeners = new Set<() => void>();

  constructor(rotation: Rotation<KeyPair>) {
    this.#rotation = this.#learn(rotation);
  }

  static of(current: KeyPair): Authorities {
    return new Authorities({ current, previous: [] });
  }

  get rotation(): Rotation<Authority> {
    return this.#rotation;
  }

  get ids(): Rotation<string> {
    return mapRotation(this.#rotation, ({ id }) => id);
  }

  /** What clients are to trust, in PEM. */
  get bundle(): string {
    return acceptedIn(this.#rotation)
      .map(({ cert }) => cert)
      .join('');
  }

  replace(rotation: Rotation<KeyPair>): void {
    this.#rotation = this.#learn(rotation);
    if (this.#rotation.previous.length === 0) this.lastUseOfPrevious = undefined;
    for (const listener of this.#listeners) listener();
  }

  onChange(listener: () => void): void {
    this.#listeners.add(listener);
  }

  /** The id of the one that has signed this certificate, which may no longer be trusted. */
  issuerOf(raw: Buffer): string | undefined {
    const certificate = new X509Certificate(raw);
    return [...this.#publicKeys].find(([, key]) => certificate.verify(key))?.[0];
  }

  trusts(id: string): boolean {
    return acceptedIn(this.#rotation).some((one) => one.id === id);
  }

  isPrevious(id: string | undefined): boolean {
    return this.#rotation.previous.some((one) => one.id === id);
  }

  noteUse(id: string | undefined, user: string, time: number): void {
    if (this.isPrevious(id)) this.lastUseOfPrevious = { user: user.slice(0, MAX_USER_NAME_LENGTH), time };
  }

  #learn(rotation: Rotation<KeyPair>): Rotation<Authority> {
    return mapRotation(rotation, ({ key, cert }) => {
      const id = authorityIdOf(cert);
      this.#publicKeys.set(id, new X509Certificate(cert).publicKey);
      return { id, key, cert };
    });
  }
}
