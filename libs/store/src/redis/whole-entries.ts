// Objects in one piece each, as format 1 stored them and as backups hold them.
import { parseJson, stringifyJson } from '@flotilla/base/json';
import { type KubeObject, withMetadata } from '@flotilla/kube';
import type { Entry } from '../contract.ts';
import { bodyArguments, Codec, hashesIn, PLAIN, sealedParts } from './codec.ts';
import { noEnvelope, sealedIn } from './envelope.ts';
import type { Arguments } from './scripts.ts';

const STEP_ENTRIES = 500;
const STEP_BYTES = 4 << 20;

export interface WholeEntry {
  readonly key: string;
  readonly revision: number;
  /** `p` and the object's JSON, or the object in its envelope. */
  readonly value: string;
}

export const isSealed = ({ value }: WholeEntry): boolean => !value.startsWith(PLAIN);

/** For an entry that was read `unopened`. */
export const asWhole = ({ key, revision, value }: Entry): WholeEntry => ({
  key,
  revision,
  value: sealedIn(value) ?? PLAIN + stringifyJson(withMetadata(value, { resourceVersion: undefined })),
});

function argumentsFor(collection: string, entries: readonly WholeEntry[]): Arguments {
  const codec = new Codec(noEnvelope);
  const rows = entries.map(({ key, revision, value }) => ({
    place: [collection, key, revision],
    parts: value.startsWith(PLAIN)
      ? codec.encode(collection, key, parseJson(value.slice(1)) as KubeObject)
      : sealedParts(value),
  }));
  return [
    ...bodyArguments(rows.flatMap(({ parts }) => parts.bodies)),
    ...rows.flatMap(({ place, parts }) => [...place, parts.spec, parts.status, hashesIn(parts)]),
  ];
}

/** The arguments of load.lua, for a few entries at a time. What is sealed stays as it is, so this needs no key. */
export function* loadSteps(collection: string, entries: readonly WholeEntry[]): Iterable<Arguments> {
  let [first, bytes] = [0, 0];
  for (const [index, { value }] of entries.entries()) {
    bytes += value.length;
    if (index + 1 < entries.length && index + 1 - first < STEP_ENTRIES && bytes < STEP_BYTES) continue;
    yield argumentsFor(collection, entries.slice(first, index + 1));
    [first, bytes] = [index + 1, 0];
  }
}
