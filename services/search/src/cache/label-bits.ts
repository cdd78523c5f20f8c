// A Bloom filter of one object's labels. It rules most objects out of a query with no need to read them, which is slow
// when they are spread over a large heap.
import { fnv1a } from '@flotilla/base';
import type { Requirement, StringMap } from '@flotilla/kube';

/** So that V8 keeps each number in its array, and not in an object of its own. */
const WIDTH = 30;

export type LabelBits = readonly [ofKeys: number, ofValues: number];

const NO_BITS: LabelBits = [0, 0];

function bitsFor(text: string): number {
  const hash = fnv1a(text);
  return (1 << (hash % WIDTH)) | (1 << ((hash >>> 16) % WIDTH));
}

const withLabel = ([ofKeys, ofValues]: LabelBits, [key, value]: readonly [string, string?]): LabelBits => [
  ofKeys | bitsFor(key),
  value === undefined ? ofValues : ofValues | bitsFor(`${key}=${value}`),
];

export const bitsOfLabels = (labels: StringMap = {}): LabelBits => Object.entries(labels).reduce(withLabel, NO_BITS);

/** Every object that meets these requirements has these bits. */
export const bitsRequiredBy = (requirements: readonly Requirement[]): LabelBits =>
  requirements
    .filter(({ operator }) => operator === 'In' || operator === 'Exists')
    .map(({ key, values }) => [key, values?.length === 1 ? values[0] : undefined] as const)
    .reduce(withLabel, NO_BITS);
