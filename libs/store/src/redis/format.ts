import { FlotillaError } from '@flotilla/base';

/** The version of what is in Redis. */
export const FORMAT = 2;
/** Stands in its place while a restore is under way. */
export const RESTORING = 'restoring';

export const tooNew = (subject: string, format: string | number, readable = FORMAT): FlotillaError =>
  new FlotillaError(
    'InternalError',
    `${subject} has format ${format}, which needs a newer release of Flotilla: this one reads format ${readable}`,
  );

/** Why a store that says this of its format cannot be used. */
export function unusable(format: string): FlotillaError {
  if (format === RESTORING) {
    return new FlotillaError('ServiceUnavailable', 'the store is being restored; if that was cut off, run it again');
  }
  return format === '1' || format === 'upgrading'
    ? new FlotillaError(
        'ServiceUnavailable',
        `the store has yet to be upgraded to format ${FORMAT}, which a service does when it starts`,
      )
    : tooNew('the store', format);
}

/** What every key of one control plane starts with. The braces keep them in one hash slot. */
export function keyPrefixOf(prefix = 'flotilla'): string {
  if (/^[\w.-]+$/.test(prefix)) return `{${prefix}}:`;
  throw new FlotillaError('BadRequest', "a Redis prefix must consist of letters, digits, '-', '_' or '.'");
}
