// Sends the transactions of one turn of the event loop as one commit, which Redis logs and syncs once.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { FlotillaError } from '@flotilla/base';
import { type CommitResult, type Fence, isWrite, type Step } from '../contract.ts';
import { fenced, type Retention } from '../logged-store.ts';
import type { Body } from './bodies.ts';
import { bodyArguments, type Codec, hashesIn, type Parts } from './codec.ts';
import { classify } from './failures.ts';
import { READ_BYTES, type Reader } from './reader.ts';
import type { Replication } from './replication.ts';
import { rowsOf, type RunScript } from './scripts.ts';
import { isAllowedWhenFull } from './when-full.ts';

/** With READ_BYTES, it bounds how long one commit holds Redis up. A transaction is never split. */
const STEPS_PER_COMMIT = 500;
const NO_PARTS: Parts = { spec: '', status: '', bodies: [] };

type Script = 'commit' | 'commitWhenFull';

interface Group {
  readonly script: Script;
  readonly transactions: (string | number)[][];
  readonly bodies: Body[];
  readonly verdicts: Promise<string[][]>;
  steps: number;
  bytes: number;
}

const sizeOf = ({ spec, status, bodies }: Parts) =>
  bodies.reduce((sum, { length }) => sum + length, spec.length + status.length);

const isForLackOfMemory = (error: unknown) => error instanceof Error && classify(error.cause).reason === 'MemoryFull';

export class Writer {
  readonly #open = new Map<Script, Group>();

  constructor(
    private readonly run: RunScript,
    private readonly codec: Codec,
    private readonly reader: Reader,
    private readonly replication: Replication,
    private readonly retention: Retention,
  ) {}

  async commit(steps: readonly Step[], fence?: Fence): Promise<CommitResult> {
    const { codec } = this;
    const parts = steps.map((step) =>
      step.action === 'put' ? codec.encode(step.collection, step.key, step.value, step.previous) : NO_PARTS,
    );
    const bodies = parts.flatMap((one) => one.bodies);
    const send = (sent: readonly Body[]) =>
      this.#send('commit', steps, parts, fence, sent).catch((error: unknown) => {
        if (!isForLackOfMemory(error) || !isAllowedWhenFull(steps)) throw error;
        return this.#send('commitWhenFull', steps, parts, fence, sent);
      });
    let [verdict, result] = await send(bodies.filter(({ hash }) => !codec.bodies.get(hash)));
    if (verdict === 'lacking') [verdict, result] = await send(bodies);
    if (verdict === 'fenced') throw fenced(fence);
    if (verdict !== 'committed') return { outcome: 'conflict', index: Number(result) };

    for (const body of bodies) codec.bodies.remember(body);
    let revision = Number(result) - steps.filter(isWrite).length;
    for (const [index, step] of steps.entries()) {
      if (isWrite(step)) revision++;
      if (step.action === 'put') this.reader.remember(revision, step.value, sizeOf(parts[index] ?? NO_PARTS));
    }
    return { outcome: 'committed', revision };
  }

  async #send(
    script: Script,
    steps: readonly Step[],
    parts: readonly Parts[],
    fence: Fence | undefined,
    bodies: readonly Body[],
  ): Promise<string[]> {
    const open = this.#open.get(script);
    const group = open && open.steps < STEPS_PER_COMMIT && open.bytes < READ_BYTES ? open : this.#openGroup(script);
    const flat = steps.flatMap(({ action, collection, key, expected, isBulk }, index) => {
      const one = parts[index] ?? NO_PARTS;
      group.bytes += sizeOf(one);
      return [action, collection, key, expected, isBulk ? 'b' : 'u', one.spec, one.status, hashesIn(one)];
    });
    group.steps += steps.length;
    group.bodies.push(...bodies);
    const index = group.transactions.push([fence?.name ?? '', fence?.token ?? '', steps.length, ...flat]) - 1;
    return (await group.verdicts)[index] ?? [];
  }

  #openGroup(script: Script): Group {
    const group: Group = {
      script,
      transactions: [],
      bodies: [],
      steps: 0,
      bytes: 0,
      verdicts: nextTurn().then(() => this.#flush(group)),
    };
    this.#open.set(script, group);
    return group;
  }

  async #flush(group: Group): Promise<string[][]> {
    if (this.#open.get(group.script) === group) this.#open.delete(group.script);
    const [{ commits, bytes }, { needed }] = [this.retention, this.replication];
    const replicated = this.replication.begin();
    const [verdict, ...results] = await this.run(group.script, [
      commits,
      bytes,
      needed,
      ...bodyArguments(group.bodies),
      ...group.transactions.flat(),
    ]);
    if (verdict === 'unreplicated') {
      throw new FlotillaError(
        'ServiceUnavailable',
        `Redis has ${results[0] ?? 0} replicas online, and writes wait for ${needed}`,
      );
    }
    // A conflict too: a client takes "already exists" to mean that its earlier try is safe.
    await replicated();
    return rowsOf(results, 2);
  }
}
