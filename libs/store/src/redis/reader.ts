// Puts objects together from their parts, and asks Redis only for those that this process lacks.
import { type KubeObject, revisionOf } from '@flotilla/kube';
import { LRUCache } from 'lru-cache';
import type { Change, Entry, Follower } from '../contract.ts';
import { expired } from '../logged-store.ts';
import { type Codec, type ParsedSpec, parseStatus, withBodies } from './codec.ts';
import type { LoggedWrite, Version } from './log-lines.ts';
import type { RunScript } from './scripts.ts';

/** One read holds Redis up for no more than this. */
export const READ_BYTES = 4 << 20;
const RECENT_OBJECTS = 2000;
const RECENT_BYTES = 16 << 20;

const withoutStatus = ({ status, ...spec }: KubeObject): KubeObject => spec;

export class Reader {
  /** By revision: what this process has lately written, so that none of its followers need read it back. */
  readonly #recent = new LRUCache<number, KubeObject>({ max: RECENT_OBJECTS, maxSize: RECENT_BYTES });

  constructor(
    private readonly run: RunScript,
    private readonly codec: Codec,
  ) {}

  remember(revision: number, object: KubeObject, bytes: number): void {
    this.#recent.set(revision, object, { size: Math.max(bytes, 1) });
  }

  /** Each row is a key, a revision, a spec and a status, as they were read at `revision`. */
  async entries(collection: string, rows: readonly (readonly string[])[], revision: number): Promise<Entry[]> {
    const parsed = rows.map(([key = '', , spec = '']) => this.codec.parseSpec(spec, collection, key));
    const specs = await this.#completed(parsed, revision);
    return rows.map(([key = '', written, , status], index) => ({
      key,
      revision: Number(written),
      value: this.codec.assemble(specs[index] as KubeObject, status ? parseStatus(status) : undefined, Number(written)),
    }));
  }

  /** For writes that came after this revision. */
  async changes(writes: readonly LoggedWrite[], revision: number, { held }: Follower = {}): Promise<Change[]> {
    const [specs, statuses] = [new Map<number, KubeObject>(), new Map<number, unknown>()];
    function learn(version: Version | undefined, object: KubeObject | undefined): void {
      if (!version || !object) return;
      specs.set(version.spec, version.status ? withoutStatus(object) : object);
      if (version.status) statuses.set(version.status, object.status);
    }
    for (const { collection, key, before, after } of writes) {
      const own = held?.(collection, key);
      learn(before, own && revisionOf(own) === before?.revision ? own : this.#recent.peek(before?.revision ?? 0));
      learn(after, this.#recent.peek(after?.revision ?? 0));
    }

    const needed = writes.flatMap((write) =>
      (held ? [write.after] : [write.before, write.after]).flatMap((version) => (version ? { write, ...version } : [])),
    );
    const lackedSpecs = [
      ...new Map(needed.flatMap(({ spec, write }) => (specs.has(spec) ? [] : [[spec, write] as const]))),
    ];
    const lackedStatuses = [
      ...new Set(needed.flatMap(({ status }) => (status && !statuses.has(status) ? status : []))),
    ];
    const texts = await this.#read(
      'parts',
      [...lackedSpecs.map(([spec]) => String(spec)), ...lackedStatuses.map((one) => `${one}s`)],
      revision,
    );
    const parsed = lackedSpecs.map(([, { collection, key }], index) =>
      this.codec.parseSpec(texts[index] ?? '', collection, key),
    );
    for (const [index, spec] of (await this.#completed(parsed, revision)).entries()) {
      specs.set(lackedSpecs[index]?.[0] ?? 0, spec);
    }
    for (const [index, status] of lackedStatuses.entries()) {
      statuses.set(status, parseStatus(texts[lackedSpecs.length + index] ?? ''));
    }

    const entryAt = ({ collection, key }: LoggedWrite, version: Version | undefined): Entry | undefined => {
      if (!version) return undefined;
      const [spec, status] = [specs.get(version.spec) as KubeObject, statuses.get(version.status ?? 0)];
      const { revision } = version;
      return { key, revision, value: this.codec.assemble(spec, status, revision, held?.(collection, key)) };
    };
    return writes.map((write) => ({
      ...write,
      before: held ? undefined : entryAt(write, write.before),
      after: entryAt(write, write.after),
    }));
  }

  async #completed(specs: readonly ParsedSpec[], revision: number): Promise<KubeObject[]> {
    const bodies = new Map<string, unknown>();
    const reads = [{ hashes: [] as string[], bytes: 0 }];
    for (const [, hash, length] of specs.flatMap(({ references }) => references)) {
      if (bodies.has(hash)) continue;
      bodies.set(hash, this.codec.bodies.get(hash));
      const last = reads.at(-1);
      if (bodies.get(hash)) continue;
      if (last && last.bytes + length <= READ_BYTES) {
        Object.assign(last, { hashes: [...last.hashes, hash], bytes: last.bytes + length });
      } else reads.push({ hashes: [hash], bytes: length });
    }
    for (const { hashes } of reads) {
      const texts = await this.#read('bodies', hashes, revision);
      for (const [index, hash] of hashes.entries()) bodies.set(hash, this.codec.bodies.parse(hash, texts[index] ?? ''));
    }
    return specs.map((spec) => withBodies(spec, bodies));
  }

  async #read(from: 'parts' | 'bodies', names: readonly string[], revision: number): Promise<string[]> {
    if (names.length === 0) return [];
    const [verdict, ...texts] = await this.run('readParts', [from, revision, ...names]);
    if (verdict === 'expired') throw expired(revision);
    return texts;
  }
}
