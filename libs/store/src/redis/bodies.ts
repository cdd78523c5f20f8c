// A body is a large value inside a template. It is stored once, however many snapshots and Works have it too.
import { createHash } from 'node:crypto';
import { deepFreeze, isList, isObject, parseJson, stringifyJson } from '@flotilla/base/json';
import { STORED_KINDS } from '@flotilla/kinds';
import type { KubeObject } from '@flotilla/kube';
import { collectionOf } from '@flotilla/kube/kind';

/** A shorter one would cost more to count than it saves. */
const MIN_BODY_LENGTH = 1024;
const HASH_LENGTH = 32;

export type Path = readonly string[];

export interface Body {
  readonly path: Path;
  readonly hash: string;
  readonly length: number;
  readonly value: unknown;
}

const KINDS = new Map(STORED_KINDS.map((kind) => [collectionOf(kind), kind]));

const fieldsOf = (value: unknown, path: Path): [Path, unknown][] =>
  isObject(value) || isList(value) ? Object.entries(value).map(([name, field]) => [[...path, name], field]) : [];

/** The values that a share or an override most often leaves as they are. */
function candidatesIn(template: KubeObject, path: Path): [Path, unknown][] {
  const { metadata, spec, ...others } = template;
  return [
    ...fieldsOf(metadata.annotations, [...path, 'metadata', 'annotations']),
    ...fieldsOf(spec, [...path, 'spec']),
    ...fieldsOf(others, path),
  ];
}

function candidatesAmong(templates: readonly unknown[], value: unknown, path: Path): [Path, unknown][] {
  if (templates.includes(value)) return candidatesIn(value as KubeObject, path);
  return fieldsOf(value, path).flatMap(([inside, field]) => candidatesAmong(templates, field, inside));
}

/** The bodies that this process has in memory, so that each is parsed, hashed and sent once. */
export class Bodies {
  readonly #byHash = new Map<string, WeakRef<object>>();
  readonly #digests = new WeakMap<object, Pick<Body, 'hash' | 'length'>>();
  readonly #collected = new FinalizationRegistry<string>((hash) => this.get(hash) ?? this.#byHash.delete(hash));

  of(object: KubeObject, collection: string): Body[] {
    const templates = KINDS.get(collection)?.embeddedIn?.(object) ?? [object];
    return candidatesAmong(templates, object, []).flatMap(([path, value]) => {
      const known = typeof value === 'object' && value !== null ? this.#digests.get(value) : undefined;
      if (known) return { path, value, ...known };
      const json = value === undefined ? '' : stringifyJson(value);
      if (json.length < MIN_BODY_LENGTH) return [];
      const hash = createHash('sha256').update(json).digest('base64url').slice(0, HASH_LENGTH);
      return { path, value, hash, length: json.length };
    });
  }

  /** One that is known has been stored, and very likely still is. */
  get(hash: string): object | undefined {
    return this.#byHash.get(hash)?.deref();
  }

  remember({ hash, length, value }: Omit<Body, 'path'>): void {
    if (typeof value !== 'object' || value === null || !Object.isFrozen(value)) return;
    this.#digests.set(value, { hash, length });
    if (this.get(hash)) return;
    this.#byHash.set(hash, new WeakRef(value));
    this.#collected.register(value, hash);
  }

  parse(hash: string, json: string): unknown {
    const value = this.get(hash) ?? deepFreeze(parseJson(json));
    this.remember({ hash, length: json.length, value });
    return value;
  }
}
