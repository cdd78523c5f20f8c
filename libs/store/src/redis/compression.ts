// A part is too short to compress well alone, so deflate is given a dictionary.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { DICTIONARY } from './dictionary.ts';

/** Neither JSON nor any kind of spec starts with it. */
const DEFLATED = 'z';
const LEAST_LENGTH = 384;
/** Setting up costs more than the work itself, so the buffers are small. */
const OPTIONS = { dictionary: Buffer.from(DICTIONARY), level: 4, windowBits: 13, memLevel: 4, chunkSize: 4000 };

export function compress(text: string): string {
  if (text.length < LEAST_LENGTH) return text;
  const deflated = DEFLATED + deflateRawSync(text, OPTIONS).toString('base64');
  return deflated.length < text.length ? deflated : text;
}

export const decompress = (text: string): string =>
  text.startsWith(DEFLATED) ? inflateRawSync(Buffer.from(text.slice(1), 'base64'), OPTIONS).toString() : text;
