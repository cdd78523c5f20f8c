// Setting deflate up for each short part would be a seventh of all the CPU that a workload takes, so those use a table.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { PHRASES } from './phrases.ts';

/** Neither JSON nor any kind of spec starts with it. */
const DEFLATED = 'z';
const MIN_DEFLATED_LENGTH = 8192;
/** A part has at most 4 Mi characters, of up to three bytes each. */
const MAX_INFLATED_BYTES = 16 << 20;

/** A code is a control character, which JSON never has unescaped, and a digit or a letter. */
const codeOf = (index: number) => String.fromCharCode(1 + Math.floor(index / 36)) + (index % 36).toString(36);
const CODES = new Map(PHRASES.map((phrase, index) => [phrase, codeOf(index)]));
const PHRASES_BY_CODE = new Map(PHRASES.map((phrase, index) => [codeOf(index), phrase]));

const escaped = (phrase: string) => phrase.replace(/[\\.[\]{}]/g, '\\$&');
/** Of two that start alike, the longer comes first. */
const ANY_PHRASE = new RegExp(PHRASES.toSorted().reverse().map(escaped).join('|'), 'g');
const ANY_CODE = /[^ -\uffff]./g;

export function compress(text: string): string {
  const deflated = text.length >= MIN_DEFLATED_LENGTH && deflateRawSync(text, { level: 1 }).toString('base64');
  if (deflated && deflated.length < text.length / 2) return DEFLATED + deflated;
  return text.replace(ANY_PHRASE, (phrase) => CODES.get(phrase) ?? phrase);
}

export const decompress = (text: string): string =>
  text.startsWith(DEFLATED)
    ? inflateRawSync(Buffer.from(text.slice(1), 'base64'), { maxOutputLength: MAX_INFLATED_BYTES }).toString()
    : text.replace(ANY_CODE, (code) => PHRASES_BY_CODE.get(code) ?? code);
