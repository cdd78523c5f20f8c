import { FlotillaError } from '@flotilla/base';
import type { KubeObject } from '@flotilla/kube';

/** Keeps the objects that it covers from being read in Redis. Each is sealed whole, and shares nothing. */
export interface Envelope {
  covers(object: KubeObject, collection: string): boolean;
  /** The first character of the result names the scheme. */
  seal(json: string, collection: string, key: string): string;
  open(sealed: string, collection: string, key: string): string;
}

export const unknownEnvelope = (collection: string, key: string): FlotillaError =>
  new FlotillaError('InternalError', `${collection} "${key}" is stored in an unknown envelope`);

export const noEnvelope: Envelope = {
  covers: () => false,
  seal: (json) => json,
  open(_, collection, key) {
    throw unknownEnvelope(collection, key);
  },
};

/** For a reader that has no key. A sealed object is read as a stand-in, from which `sealedIn` takes it as it is. */
export const unopened: Envelope = { ...noEnvelope, open: (sealed) => JSON.stringify({ metadata: {}, sealed }) };

export const sealedIn = ({ kind, sealed }: KubeObject): string | undefined =>
  !kind && typeof sealed === 'string' ? sealed : undefined;
