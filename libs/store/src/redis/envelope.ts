import { FlotillaError } from '@flotilla/base';

/** Wraps each value on its way to Redis, for the log too. The first character of the result names the scheme. */
export interface Envelope {
  seal(value: string, collection: string, key: string): string;
  open(sealed: string, collection: string, key: string): string;
}

/** Leaves values as they are in Redis, for a backup. */
export const unopened: Envelope = { seal: (sealed) => sealed, open: (sealed) => sealed };

const PLAIN = 'p';

export const plainEnvelope: Envelope = {
  seal: (value) => PLAIN + value,
  open(sealed, collection, key) {
    if (sealed.startsWith(PLAIN)) return sealed.slice(PLAIN.length);
    throw new FlotillaError('InternalError', `${collection} "${key}" is stored in an unknown envelope`);
  },
};
