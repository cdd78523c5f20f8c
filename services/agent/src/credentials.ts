import { generateKeyPairSync } from 'node:crypto';

/** In PEM. */
export interface KeyPair {
  readonly privateKey: string;
  readonly publicKey: string;
}

export const newKeyPair = (): KeyPair =>
  generateKeyPairSync('ec', {
    namedCurve: 'P-256',
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
    publicKeyEncoding: { type: 'spki', format: 'pem' },
  });

export interface Credentials {
  readonly current?: {
    readonly key: string;
    readonly cert: string;
    readonly ca: string;
    readonly enrollment: string;
    /** Of the join token that it was got with. A bootstrap file with another token is used anew. */
    readonly tokenDigest: string;
  };
  /** Saved before it is used to join, so that a reply that is lost spends no token. */
  readonly applying?: KeyPair;
}

export interface CredentialStore {
  load(signal: AbortSignal): Promise<Credentials>;
  save(credentials: Credentials, signal: AbortSignal): Promise<void>;
}
