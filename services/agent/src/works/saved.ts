import { digestOf, hasCode } from '@flotilla/base';
import { isObject } from '@flotilla/base/json';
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
  readonly #secrets: Secrets;
  /** By a Secret's name, the digest of its content. It is empty while that is in doubt. */
  readonly #digests = new Map<string, string>();
  /** The same, for content that the member has refused. */
  readonly #refused = new Map<string, string>();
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
    for await (const [name, value] of this.#secrets.list(term.signal)) {
      if (name === this.#secrets.nameOf('credentials')) continue;
      const entry: Entry = isObject(value) ? value : {};
      if (entry.enrollment === undefined || entry.enrollment !== this.enrollment()) {
        await this.#secrets.remove(name, term.signal);
        continue;
      }
      this.#digests.set(name, digestOfEntry(entry));
      if (entry.settings) state.useSettings(entry.settings);
      if (entry.version) state.hold(entry.version, true);
      if (entry.withdrawal) state.withdrawals.set(keyOf(entry.withdrawal.metadata), entry.withdrawal);
    }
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

  /** One write at a time for each Secret, of what there is when its turn comes. */
  #save(name: string, read: () => Entry | undefined): Promise<void> {
    const write = () => this.#write(name, read());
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
    this.#digests.set(name, '');
    this.#refused.delete(name);
    try {
      if (entry) await this.#secrets.write(name, entry, term.signal);
      else await this.#secrets.remove(name, term.signal);
    } catch (err) {
      if (!digest || !hasCode(err, 'Invalid', 'RequestEntityTooLarge', 'Forbidden', 'BadRequest')) throw err;
      // With nothing saved there is nothing out of date, so delivery can go on.
      await this.#secrets.remove(name, term.signal);
      this.#refused.set(name, digest);
      log.warn(
        { work: content.version?.work.metadata.name, err },
        'the member does not store this, so a restart will forget it',
      );
    }
    if (digest && !this.#refused.has(name)) this.#digests.set(name, digest);
    else this.#digests.delete(name);
    metrics.unsavedWorks.set(this.#refused.size);
  }
}
