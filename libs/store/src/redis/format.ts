import { FlotillaError } from '@flotilla/base';

/** The version of what is in Redis, and so of what is in a backup. */
export const FORMAT = 1;
/** Stands in its place while a restore is under way. */
export const RESTORING = 'restoring';

export const tooNew = (subject: string, format: string | number): FlotillaError =>
  new FlotillaError(
    'InternalError',
    `${subject} has format ${format}, which needs a newer release of Flotilla: this one reads format ${FORMAT}`,
  );

/** What every key of one control plane starts with. The braces keep them in one hash slot. */
export function keyPrefixOf(prefix = 'flotilla'): string {
  if (/^[\w.-]+$/.test(prefix)) return `{${prefix}}:`;
  throw new FlotillaError('BadRequest', "a Redis prefix must consist of letters, digits, '-', '_' or '.'");
}
