// A continue token names the revision of the first page, so every page shows that one moment.
import { FlotillaError } from '@flotilla/base';

export const continueToken = (revision: number, lastKey = ''): string =>
  Buffer.from(`${revision} ${lastKey}`).toString('base64url');

export function parseContinueToken(token: string): { revision: number; after: string } {
  const [, revision, after] = /^(\d{1,16}) (.+)$/s.exec(Buffer.from(token, 'base64url').toString()) ?? [];
  if (!after) throw new FlotillaError('BadRequest', 'continue: this is not a token from an earlier page');
  return { revision: Number(revision), after };
}
