import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { FlotillaError } from '@flotilla/base';
import { type JsonObject, parseJson, stringAt } from '@flotilla/base/json';
import { STORED_KINDS } from '@flotilla/kinds';
import type { KubeObject } from '@flotilla/kube';
import { collectionOf } from '@flotilla/kube/kind';
import { type Envelope, unknownEnvelope } from './envelope.ts';

const ENCRYPTED = 'e';
const CIPHER = 'aes-256-gcm';
const [ID_LENGTH, NONCE_BYTES, TAG_BYTES] = [8, 12, 16];

/** One entry, which says with which key everything is sealed. Being sealed itself, it also shows up a wrong key at once. */
export const MARKER = { collection: 'encryption.flotilla.dev', key: 'key' };

export const ENCRYPTED_COLLECTIONS = new Map(
  STORED_KINDS.flatMap((kind) => (kind.encrypted ? [[collectionOf(kind), kind.encrypted] as const] : [])),
);

function holdsSecret(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  const fields = value as JsonObject;
  for (const key in fields) if ((key === 'kind' && fields[key] === 'Secret') || holdsSecret(fields[key])) return true;
  return false;
}

export function isSensitive(object: KubeObject, collection: string): boolean {
  const when = collection === MARKER.collection ? 'always' : ENCRYPTED_COLLECTIONS.get(collection);
  return when === 'always' || (when === 'if it holds a Secret' && holdsSecret(object));
}

/** What is sealed of it is the id alone. */
export const markerOf = (id: string): KubeObject => ({ apiVersion: '', kind: '', metadata: { name: id } });

export const keyIdOf = (key: Buffer): string => createHash('sha256').update(key).digest('hex').slice(0, ID_LENGTH);

export const keyIdIn = (sealed: string): string => sealed.slice(1, 1 + ID_LENGTH);

export class MissingKeyError extends FlotillaError {
  constructor(id: string) {
    super(
      'InternalError',
      `this store is encrypted with a key that is not in the encryption key file: its id is ${id}`,
    );
  }
}

/** `e<key id><base64 of nonce, tag and ciphertext>`, bound to its place in the store. The first key seals, and all open. */
export function encryptingEnvelope(keys: readonly Buffer[]): Envelope {
  const [current] = keys as [Buffer];
  const [currentId, byId] = [keyIdOf(current), new Map(keys.map((key) => [keyIdOf(key), key]))];
  const placeOf = (collection: string, key: string) => Buffer.from(`${collection} ${key}`);
  return {
    covers: isSensitive,

    seal(json, collection, key) {
      const value = collection === MARKER.collection ? (stringAt(parseJson(json), 'metadata', 'name') ?? '') : json;
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(CIPHER, current, nonce).setAAD(placeOf(collection, key));
      const body = [cipher.update(value, 'utf8'), cipher.final()];
      return ENCRYPTED + currentId + Buffer.concat([nonce, cipher.getAuthTag(), ...body]).toString('base64');
    },

    open(sealed, collection, key) {
      if (!sealed.startsWith(ENCRYPTED)) throw unknownEnvelope(collection, key);
      const secret = byId.get(keyIdIn(sealed));
      if (!secret) throw new MissingKeyError(keyIdIn(sealed));
      const bytes = Buffer.from(sealed.slice(1 + ID_LENGTH), 'base64');
      const decipher = createDecipheriv(CIPHER, secret, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
      try {
        decipher.setAAD(placeOf(collection, key)).setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
        const value = Buffer.concat([
          decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)),
          decipher.final(),
        ]).toString();
        return collection === MARKER.collection ? JSON.stringify(markerOf(value)) : value;
      } catch (cause) {
        throw new FlotillaError('InternalError', `${collection} "${key}" has been altered in Redis`, { cause });
      }
    },
  };
}
