import { digestOf, hasCode } from '@flotilla/base';
import { isObject } from '@flotilla/base/json';
import { Channel } from '@flotilla/controller';
import type { Work } from '@flotilla/kinds/work';
import { keyOf } from '@flotilla/kube';
import { checkTerm, type Term } from '../election.ts';
import type { Agent } from '../ports.ts';
import { Secrets } from '../secrets.ts';
import type { Settings } from './settings.ts';
import type { State, Version } from './state.ts';

/** One Secret's content. What another enrollment has saved is of no use. */
interface Entry {
  readonly enrollment?: string;
  readonly settings?: Settings;
  readonly version?: Version;
  readonly withdrawal?: Work;
}

const entryOf = (value: unknown): Entry => (isObject(value) ? value : {});

/** The digest of a Secret whose content is not known to be right. */
const IN_DOUBT = '';

/** A copy's own status changes often, and is read from the member again after a restart. That alone is not worth a write. */
function digestOfEntry({ version, ...rest }: Entry): string {
  const { status } = version?.work ?? {};
  const manifestStatuses = status?.manifestStatuses?.map((one) =>
    one.run ? one : { ...one, status: undefined, health: undefined },
  );
  return digestOf([rest, version?.digest, { ...status, manifestStatuses }]);
}

/** The state as it is saved on the member, from which an agent goes on after a restart. */
export class Saved {
  /** With the name of a Secret that may not be as it should. A request can arrive late, even one of an earlier leader. */
  readonly suspects = new Channel<{ readonly key: string }>('suspects');
  /** With a Work whose Secret was sent, and may yet arrive. */
  readonly doubts = new Channel<Work>('doubts');
  readonly #secrets: Secrets;
  /** By a Secret's name, the digest of its content. */
  readonly #digests = new Map<string, string>();
  /** The same, for content that the member has refused. */
  readonly #refused = new Map<string, string>();
  /** By a Secret's name, the key of its Work or withdrawal. */
  readonly #keys = new Map<string, string>();
  #savedSettings?: Pick<Entry, 'settings' | 'enrollment'>;
  readonly #writing = new Map<string, Promise<void>>();

  constructor(
    private readonly agent: Agent,
    private readonly term: Term,
    private readonly state: State,
    private readonly enrollment: () => string | undefined,
  ) {
    this.#secrets = new Secrets(agent.client, agent.namespace, agent.cluster);
    state.isSaved = (key) => this.#digests.has(this.#secrets.nameOf('work', key));
  }

  async load(): Promise<void> {
    const { state, term } = this;
    const entries = new Map<string, Entry>();
    for await (const [name, value] of this.#secrets.list(term.signal)) {
      if (name === this.#secrets.nameOf('credentials')) continue;
      const entry = entryOf(value);
      if (entry.enrollment !== undefined && entry.enrollment === this.enrollment()) entries.set(name, entry);
      else await this.#remove(name);
    }
    for (const { withdrawal } of entries.values()) {
      if (withdrawal) state.withdrawals.set(keyOf(withdrawal.metadata), withdrawal);
    }
    for (const [name, entry] of entries) {
      if (entry.version && state.isWithdrawn(entry.version.work)) continue;
      this.#remember(name, entry, digestOfEntry(entry));
      if (entry.settings) state.useSettings(entry.settings);
      if (entry.version) state.hold(entry.version, true);
    }
  }

  /** Ends with the term. */
  watch(): Promise<void> {
    const onSeen = (key: string) => this.#isSuspect(key) && this.suspects.emit({ key });
    return this.#secrets.watch(onSeen, this.agent.clock, this.term.signal);
  }

  /** Deletes a Secret that should not be there, and saves again one that has other content or has gone. */
  async repair(name: string): Promise<void> {
    await this.#inTurn(name, async () => {
      if (!this.#isSuspect(name)) return;
      if (!this.#digests.has(name)) return this.#remove(name);
      const found = entryOf(await this.#secrets.read(name, this.term.signal));
      if (digestOfEntry(found) !== this.#digests.get(name)) this.#digests.set(name, IN_DOUBT);
    });
    if (this.#digests.get(name) === IN_DOUBT) await this.#saveAgain(name);
  }

  /** Saves its latest version, and then has that delivered. The rules for its kind are saved first. */
  async saveWork(key: string): Promise<void> {
    await this.saveSettings();
    let version: Version | undefined;
    await this.#save(this.#secrets.nameOf('work', key), () => (version = this.state.latest(key)) && { version });
    if (version) this.state.promote(key, version.digest);
  }

  saveWithdrawal(key: string): Promise<void> {
    const read = () => this.state.withdrawals.get(key);
    return this.#save(this.#secrets.nameOf('withdrawal', key), () => read() && { withdrawal: read() });
  }

  async saveSettings(): Promise<void> {
    const [{ settings }, enrollment, last] = [this.state, this.enrollment(), this.#savedSettings];
    if (!settings || (settings === last?.settings && enrollment === last.enrollment)) return;
    await this.#save(this.#secrets.nameOf('settings'), () => ({ settings: this.state.settings }));
    this.#savedSettings = { settings, enrollment };
  }

  #saveAgain(name: string): Promise<void> {
    const key = this.#keys.get(name);
    if (key) return name === this.#secrets.nameOf('work', key) ? this.saveWork(key) : this.saveWithdrawal(key);
    this.#savedSettings = undefined;
    return this.saveSettings();
  }

  #isSuspect(name: string): boolean {
    const secrets = this.#secrets;
    if (name === secrets.nameOf('credentials')) return false;
    return secrets.mayHaveChanged(name) || (secrets.knows(name) && !this.#digests.has(name));
  }

  #remember(name: string, entry: Entry | undefined, digest: string): void {
    const work = entry?.version?.work ?? entry?.withdrawal;
    if (work) this.#keys.set(name, keyOf(work.metadata));
    this.#digests.set(name, digest);
  }

  #forget(name: string): void {
    this.#keys.delete(name);
    this.#digests.delete(name);
  }

  /** Writes what there is when its turn comes. */
  #save(name: string, read: () => Entry | undefined): Promise<void> {
    return this.#inTurn(name, () => this.#write(name, read()));
  }

  /** One write at a time for each Secret. */
  #inTurn(name: string, write: () => Promise<void>): Promise<void> {
    const writing = (this.#writing.get(name)?.then(write, write) ?? write()).finally(() => {
      if (this.#writing.get(name) === writing) this.#writing.delete(name);
    });
    this.#writing.set(name, writing);
    return writing;
  }

  async #write(name: string, content: Entry | undefined): Promise<void> {
    const [{ term }, { log, metrics }] = [this, this.agent];
    const entry = content && { ...content, enrollment: this.enrollment() };
    const digest = entry && digestOfEntry(entry);
    if (digest === (this.#digests.get(name) ?? this.#refused.get(name))) return;
    checkTerm(term);
    this.#remember(name, entry, IN_DOUBT);
    this.#refused.delete(name);
    try {
      if (entry) await this.#secrets.write(name, entry, term.signal);
      else await this.#remove(name);
    } catch (err) {
      if (entry?.version && hasCode(err, 'ServiceUnavailable', 'InternalError')) this.doubts.emit(entry.version.work);
      if (!digest || !hasCode(err, 'Invalid', 'RequestEntityTooLarge', 'Forbidden', 'BadRequest')) throw err;
      // With nothing saved there is nothing out of date, so delivery can go on.
      await this.#remove(name);
      this.#refused.set(name, digest);
      log.warn(
        { work: content.version?.work.metadata.name, err },
        'the member does not store this, so a restart will forget it',
      );
    }
    if (digest && !this.#refused.has(name)) this.#digests.set(name, digest);
    else this.#forget(name);
    metrics.unsavedWorks.set(this.#refused.size);
  }

  async #remove(name: string): Promise<void> {
    if (!this.#secrets.knows(name)) await this.#secrets.read(name, this.term.signal);
    checkTerm(this.term);
    await this.#secrets.remove(name, this.term.signal);
  }
}
