// The form in which an object is held: what queries select by, and the rest compressed.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { FlotillaError } from '@flotilla/base';
import { isObject, stringifyJson, valueAt } from '@flotilla/base/json';
import { cachedFieldsOf } from '@flotilla/kinds/resource-registry';
import { keyOf, type KubeObject, type StringMap } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';

/** More than etcd takes. A page with a far larger one would not fit in a reply, which has other clusters' too. */
const MAX_OBJECT_BYTES = 8 << 20;
const MAX_DICTIONARY_LENGTH = 8192;
/** Setting zlib up for each object costs more than compressing it, unless its tables and buffers are small. */
const DEFLATE_OPTIONS = { level: 3, memLevel: 5, windowBits: 14, chunkSize: 2048 };
const INFLATE_CHUNK_BYTES = 8192;
/** They outlive their objects, and count against no limit. */
const SHARED_LABELS = { sets: 256, length: 2048 };
/** An entry's own fields, the headers of its strings, and its place in the informer's map. */
const ENTRY_OVERHEAD_BYTES = 400;

export interface Packed {
  readonly labels: StringMap | undefined;
  /** In the order of `cachedFieldsOf`. */
  readonly fields: readonly string[];
  /** Deflated JSON, a byte to each character. A Buffer for each object would take half as much again in overhead. */
  readonly body: string;
  /** An estimate of the memory that it takes. */
  readonly bytes: number;
}

const asText = (value: unknown) =>
  typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;

/** A selector that failed on one member's labels would fail the query for all. */
function labelsOf({ metadata: { labels } }: KubeObject): StringMap | undefined {
  return isObject(labels) && Object.values(labels).every((value) => typeof value === 'string') ? labels : undefined;
}

/** For objects of one kind. The first is the dictionary for all, so each costs little more than what is its own. */
export class Packer {
  readonly #fields: readonly { path: string[]; absent: string }[];
  /** Replicas have the same labels, and a list brings them one after another. */
  readonly #recentLabels = new Map<string, StringMap | undefined>();
  #dictionary?: Buffer;

  constructor(kind: Kind) {
    this.#fields = cachedFieldsOf(kind).map(({ field, absent }) => ({ path: field.split('.'), absent }));
  }

  pack(object: KubeObject): Packed {
    const json = stringifyJson(object);
    if (Buffer.byteLength(json) > MAX_OBJECT_BYTES) {
      throw new FlotillaError('RequestEntityTooLarge', `${keyOf(object.metadata)} is larger than 8 MiB`);
    }
    const dictionary = (this.#dictionary ??= Buffer.from(json.slice(0, MAX_DICTIONARY_LENGTH)));
    const body = deflateRawSync(json, { ...DEFLATE_OPTIONS, dictionary }).toString('latin1');
    const fields = this.#fields.map(({ path, absent }) => asText(valueAt(object, ...path)) ?? absent);
    const labels = labelsOf(object);
    const labelsText = stringifyJson(labels ?? {});
    const textLength = fields.reduce((sum, { length }) => sum + length, object.metadata.name.length);
    const bytes = ENTRY_OVERHEAD_BYTES + body.length + labelsText.length + textLength;
    return { labels: this.#shared(labelsText, labels), fields, body, bytes };
  }

  /** As JSON. */
  unpack({ body }: Packed): Buffer {
    return inflateRawSync(Buffer.from(body, 'latin1'), {
      dictionary: this.#dictionary,
      chunkSize: INFLATE_CHUNK_BYTES,
    });
  }

  #shared(text: string, labels: StringMap | undefined): StringMap | undefined {
    if (text.length > SHARED_LABELS.length) return labels;
    if (this.#recentLabels.size >= SHARED_LABELS.sets) this.#recentLabels.clear();
    if (!this.#recentLabels.has(text)) this.#recentLabels.set(text, labels);
    return this.#recentLabels.get(text);
  }
}
