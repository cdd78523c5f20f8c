import { FlotillaError, MAX_HEADER_BYTES } from '@flotilla/base';

/** Each is tested on each object of a list. */
const MAX_TERMS = 1000;

/** A selector that comes over gRPC is held to what would fit in a URL. */
export function termsWithinLimits(name: string, text: string, split: (text: string) => string[]): string[] {
  if (text.length > MAX_HEADER_BYTES) throw new FlotillaError('BadRequest', `${name}: it may have 64 KiB`);
  const terms = split(text);
  if (terms.length > MAX_TERMS) throw new FlotillaError('BadRequest', `${name}: it may have ${MAX_TERMS} terms`);
  return terms;
}
