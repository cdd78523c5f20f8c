// From objects to the parts that Redis holds, and back.
import { isList, jsonEqual, type JsonObject, parseJson, stringifyJson } from '@flotilla/base/json';
import { Compactor, differOnlyInStatus, type KubeObject } from '@flotilla/kube';
import { specPartOf, storableJson } from '../entries.ts';
import { Bodies, type Body, type Path } from './bodies.ts';
import { compress, decompress } from './compression.ts';
import type { Envelope } from './envelope.ts';

/** Before it is compressed, a spec starts with one of these, or with its envelope's. The second is followed by `[references, spec]`. */
export const PLAIN = 'p';
const WITH_BODIES = 'b';
/** A shorter spec is stored in one piece. */
const MIN_SPLIT_LENGTH = 4096;
const [KEPT, NONE] = ['', '-'];

export interface Parts {
  readonly spec: string;
  readonly status: string;
  readonly bodies: readonly Body[];
}

type Reference = readonly [path: Path, hash: string, length: number];

/** A spec as it was read, which may still lack its bodies. */
export interface ParsedSpec {
  readonly object: KubeObject;
  readonly references: readonly Reference[];
}

export const sealedParts = (spec: string): Parts => ({ spec, status: NONE, bodies: [] });

export const hashesIn = ({ bodies }: Parts): string => bodies.map(({ hash }) => hash).join(' ');

/** As bodies.lua reads them. */
export function bodyArguments(bodies: readonly Body[]): (string | number)[] {
  const distinct = new Map(bodies.map(({ hash, value }) => [hash, value]));
  return [distinct.size, ...[...distinct].flatMap(([hash, value]) => [hash, stringifyJson(value)])];
}

function withValue(root: unknown, [step, ...rest]: Path, value: unknown): unknown {
  if (step === undefined) return value;
  if (isList(root)) return root.with(Number(step), withValue(root[Number(step)], rest, value));
  return { ...(root as JsonObject), [step]: withValue((root as JsonObject)[step], rest, value) };
}

export class Codec {
  readonly bodies = new Bodies();
  readonly #compactor = new Compactor();

  constructor(private readonly envelope: Envelope) {}

  /** Leaves out a part that is as in `previous`. */
  encode(collection: string, key: string, object: KubeObject, previous?: KubeObject): Parts {
    const { envelope } = this;
    if (envelope.covers(object, collection)) return sealedParts(envelope.seal(storableJson(object), collection, key));
    const { status } = object;
    const stored = previous && !envelope.covers(previous, collection) ? previous : undefined;
    const encodedSpec = () => this.#encodeSpec(collection, specPartOf(object));
    if (stored && jsonEqual(stored.status, status)) return { ...encodedSpec(), status: KEPT };
    if (status === undefined) return { ...encodedSpec(), status: NONE };
    const { spec, bodies } = stored && differOnlyInStatus(stored, object) ? { spec: KEPT, bodies: [] } : encodedSpec();
    return { spec, bodies, status: compress(storableJson(object, status)) };
  }

  parseSpec(stored: string, collection: string, key: string): ParsedSpec {
    const text = decompress(stored);
    if (text.startsWith(WITH_BODIES)) {
      const [references, object] = parseJson(text.slice(1)) as [Reference[], KubeObject];
      return { object, references };
    }
    const json = text.startsWith(PLAIN) ? text.slice(1) : this.envelope.open(text, collection, key);
    return { object: parseJson(json) as KubeObject, references: [] };
  }

  /** A sealed spec has its status in it. */
  assemble(spec: KubeObject, status: unknown, revision: number, earlier?: KubeObject): KubeObject {
    const metadata = { ...spec.metadata, resourceVersion: String(revision) };
    return this.#compactor.frozen({ ...spec, metadata, status: status === undefined ? spec.status : status }, earlier);
  }

  #encodeSpec(collection: string, spec: KubeObject): Omit<Parts, 'status'> {
    const json = storableJson(spec, spec);
    const bodies = json.length < MIN_SPLIT_LENGTH ? [] : this.bodies.of(spec, collection);
    if (bodies.length === 0) return { spec: compress(PLAIN + json), bodies };
    const references = bodies.map(({ path, hash, length }): Reference => [path, hash, length]);
    const rest = bodies.reduce<unknown>((object, { path }) => withValue(object, path, null), spec);
    return { spec: compress(WITH_BODIES + stringifyJson([references, rest])), bodies };
  }
}

export const parseStatus = (stored: string): unknown => parseJson(decompress(stored));

export const withBodies = ({ object, references }: ParsedSpec, bodies: ReadonlyMap<string, unknown>): KubeObject =>
  references.reduce((whole, [path, hash]) => withValue(whole, path, bodies.get(hash)) as KubeObject, object);
