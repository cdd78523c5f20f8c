import { randomUUID } from 'node:crypto';
import { FlotillaError, messageOf } from '../errors.ts';

export const MAX_DEPTH = 200;
// With the digits first and spelt out, the search skips ahead, and is many times faster.
const MAY_HOLD_LONG_INTEGER = new RegExp(String.raw`${'\\d'.repeat(16)}(?<=(?:^|[:,[])\s*-?\d{16})`);
// A string with no end matches too, or the search would begin again at each escaped quote in it.
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*/gs;
const LONG_INTEGER = /^-?[1-9]\d{15,19}$/;

// An integer beyond 2^53 passes through the native codec as a string with this prefix, which no input can guess.
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, 'g');

const markLong = (token: string) =>
  LONG_INTEGER.test(token) && !Number.isSafeInteger(Number(token)) ? `"${MARK}${token}"` : token;
const reviveLong = (_key: string, value: unknown) =>
  typeof value === 'string' && value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value;
const replaceLong = (_key: string, value: unknown) =>
  typeof value === 'bigint' ? `${MARK}${value.toString()}` : value;

/** Like `JSON.parse`, but a 64-bit integer that a double would round becomes a bigint. */
export function parseJson(text: string): unknown {
  if (!MAY_HOLD_LONG_INTEGER.test(text)) return JSON.parse(text);
  return JSON.parse(text.replace(STRING_OR_NUMBER, markLong), reviveLong);
}

export function stringifyJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return JSON.stringify(value, replaceLong).replace(MARKED, '$1');
  }
}

/** Indented, for people. */
export const formatJson = (value: unknown): string => JSON.stringify(value, replaceLong, 2).replace(MARKED, '$1');

/** Refuses what the rest of the code, which recurses, could not handle or write back. */
export function checkJsonLimits(value: unknown, depth = 0): void {
  if (depth > MAX_DEPTH) throw new FlotillaError('BadRequest', `JSON is nested more than ${MAX_DEPTH} levels deep`);
  if (typeof value === 'number' && !Number.isFinite(value)) {
    throw new FlotillaError('BadRequest', 'JSON holds a number that is too large');
  }
  if (typeof value !== 'object' || value === null) return;
  for (const child of Object.values(value)) checkJsonLimits(child, depth + 1);
}

/** Parses text that comes from outside. */
export function parseUntrustedJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    // Some of the parser's messages quote the text, which may be secret.
    const why = messageOf(cause).replace(/^Unexpected token .*is not valid JSON$/s, 'an unexpected character');
    throw new FlotillaError('BadRequest', `malformed JSON: ${why}`, { cause });
  }
  checkJsonLimits(value);
  return MAY_HOLD_LONG_INTEGER.test(text) ? parseJson(text) : value;
}

/** The same, for text that need not be JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return parseUntrustedJson(text);
  } catch {
    return undefined;
  }
}
