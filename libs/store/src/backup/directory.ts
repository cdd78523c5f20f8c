// The scheduled backups of one control plane, in a directory that may also hold other files.
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { digestOf, timestamp } from '@flotilla/base';
import { saveWhole, UNFINISHED_SUFFIX } from './save.ts';

const NAME = /^flotilla-(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z-[0-9a-f]{12}\.backup$/;

export interface SavedBackup {
  readonly path: string;
  readonly takenAt: number;
  readonly bytes: number;
}

export class BackupDirectory {
  readonly #ending: string;

  /**
   * A store that was emptied is a new control plane. Its files are named differently, so its backups of nothing
   * never push out those from which the old one can be restored.
   */
  constructor(
    private readonly path: string,
    controlPlane: string,
  ) {
    this.#ending = `-${digestOf(controlPlane).slice(0, 12)}.backup`;
  }

  /** The newest first. One from a clock that was ahead is left out, or it would hold up the next and outlive it. */
  async list(now: number): Promise<SavedBackup[]> {
    const found = (await this.#files())
      .map((name) => ({ path: join(this.path, name), takenAt: this.#timeIn(name) }))
      .filter(({ takenAt }) => takenAt <= now)
      .sort((a, b) => b.takenAt - a.takenAt);
    return Promise.all(found.map(async (one) => ({ ...one, bytes: (await stat(one.path)).size })));
  }

  /** First removes what a killed process left unfinished. */
  async add(now: number, write: (output: Writable) => Promise<void>): Promise<void> {
    for (const name of await this.#files()) {
      const finished = name.replace(UNFINISHED_SUFFIX, '');
      if (finished !== name && this.#timeIn(finished)) await rm(join(this.path, name), { force: true });
    }
    await saveWhole(join(this.path, `flotilla-${timestamp(now).replace(/[-:]/g, '')}${this.#ending}`), write);
  }

  /** The newest always stays. */
  async prune(now: number, keep: number): Promise<void> {
    for (const { path } of (await this.list(now)).slice(Math.max(keep, 1))) await rm(path, { force: true });
  }

  async #files(): Promise<string[]> {
    await mkdir(this.path, { recursive: true, mode: 0o700 });
    const entries = await readdir(this.path, { withFileTypes: true });
    return entries.filter((entry) => entry.isFile()).map(({ name }) => name);
  }

  /** NaN for a name that `add` does not give. */
  #timeIn(name: string): number {
    return NAME.test(name) && name.endsWith(this.#ending) ? Date.parse(name.replace(NAME, '$1-$2-$3T$4:$5:$6Z')) : NaN;
  }
}
