import { jsonEqual } from '@flotilla/base/json';
import { Channel } from '@flotilla/controller';
import { DEFAULT_PROBE_SETTINGS } from '@flotilla/delivery';
import { executionNamespace } from '@flotilla/kinds/cluster';
import type { Work } from '@flotilla/kinds/work';
import { Compactor, generationOf, isTerminating, keyOf, uidOf } from '@flotilla/kube';
import { fromJsonBytes, type wire } from '@flotilla/rpc/agent';
import { Collection } from './collection.ts';
import { type Settings, settingsFrom } from './settings.ts';

/** A Work, and the digest that the gateway gave with it. */
export interface Version {
  readonly work: Work;
  readonly digest: string;
}

/** A control plane that was restored gives old generations to new specs. What was observed of those says nothing. */
function statusFor(next: Work, held: Work): Work['status'] {
  const { status } = held;
  if (generationOf(next) > generationOf(held) || jsonEqual(next.spec, held.spec)) return status;
  return (
    status && { ...status, conditions: status.conditions?.map((one) => ({ ...one, observedGeneration: undefined })) }
  );
}

/** What the agent has to deliver. Specs come from the control plane. The status of a Work that it holds is its own. */
export class State {
  readonly works = new Collection<Work>('works');
  readonly withdrawals = new Collection<Work>('withdrawals');
  /** With the key of a Work that has a version which waits to be saved. */
  readonly arrivals = new Channel<{ readonly key: string; readonly isBulk?: boolean }>('arrivals');
  readonly settingsChanges = new Channel<{ readonly before?: Settings; readonly after: Settings }>('settings');
  settings?: Settings;
  /** Whether an older version of this Work may be saved on the member. */
  isSaved: (key: string) => boolean = () => false;
  readonly #digests = new Map<string, string>();
  /** A restart must never find an older Work than was applied, or it would take the edit for drift and undo it. */
  readonly #waiting = new Map<string, Version & { readonly isBulk?: boolean }>();
  /** By key, the uid of each Work that has been reconciled in this term. Until then, its status may be out of date. */
  readonly #checked = new Map<string, string>();
  readonly #compactor = new Compactor();

  constructor(private readonly cluster: string) {}

  get heartbeatIntervalMs(): number {
    return this.settings?.heartbeatIntervalMs ?? DEFAULT_PROBE_SETTINGS.clusterStatusUpdateFrequency;
  }

  keyOf(name: string): string {
    return keyOf({ namespace: executionNamespace(this.cluster), name });
  }

  /** The version that is being delivered. */
  held(key: string): Version | undefined {
    const work = this.works.get(key);
    return work && { work, digest: this.#digests.get(key) ?? '' };
  }

  isChecked(work: Work): boolean {
    return this.#checked.get(keyOf(work.metadata)) === uidOf(work);
  }

  /** Takes the outcome of a reconcile. */
  report(work: Work, status: Work['status'], isBulk: boolean): void {
    if (this.isChecked(work) && jsonEqual(status, work.status)) return;
    this.#checked.set(keyOf(work.metadata), uidOf(work));
    this.setStatus(work, status, isBulk);
  }

  isWithdrawn(work: Work): boolean {
    return this.withdrawals.get(this.keyOf(uidOf(work))) !== undefined;
  }

  isWaiting(key: string): boolean {
    return this.#waiting.has(key);
  }

  /** The last version that has come, with the status that it will have. */
  latest(key: string): Version | undefined {
    const [next, held] = [this.#waiting.get(key), this.held(key)];
    if (!next || !held || uidOf(next.work) !== uidOf(held.work)) return next ?? held;
    return { digest: next.digest, work: { ...next.work, status: statusFor(next.work, held.work) } };
  }

  /** By name, for a hello. */
  digests(): Record<string, string> {
    const versions = [...new Set([...this.#digests.keys(), ...this.#waiting.keys()])].flatMap(
      (key) => this.latest(key) ?? [],
    );
    return Object.fromEntries(versions.map(({ work, digest }) => [work.metadata.name, digest]));
  }

  receive({ settings, works = [], absent = [] }: wire.Changes): void {
    if (settings) this.useSettings(settingsFrom(settings));
    for (const { name = '', digest = '', work: bytes, bulk: isBulk } of works) {
      const [key, work] = [this.keyOf(name), fromJsonBytes(bytes) as Work | undefined];
      if (!work) continue;
      this.#waiting.set(key, { work, digest, isBulk });
      if (this.isSaved(key)) this.arrivals.emit({ key, isBulk });
      else this.promote(key, digest);
    }
    for (const name of absent) this.#forget(this.keyOf(name));
  }

  /** Begins to deliver the version that waits, unless a later one has come. */
  promote(key: string, digest: string): void {
    const [next, latest] = [this.#waiting.get(key), this.latest(key)];
    if (!latest || next?.digest !== digest) return;
    this.#waiting.delete(key);
    // The control plane may have lost its deletion.
    if (!isTerminating(latest.work)) this.withdrawals.set(this.keyOf(uidOf(latest.work)), undefined);
    this.hold(latest, next.isBulk);
  }

  hold({ work, digest }: Version, isBulk?: boolean): void {
    const key = keyOf(work.metadata);
    this.#digests.set(key, digest);
    this.works.set(key, this.#compactor.frozen(work, this.works.get(key)), { isBulk });
  }

  setStatus(work: Work, status: Work['status'], isBulk?: boolean): void {
    this.works.set(keyOf(work.metadata), this.#compactor.frozen({ ...work, status }, work), {
      isBulk,
      isStatusOnly: true,
    });
  }

  useSettings(after: Settings): void {
    const before = this.settings;
    if (jsonEqual(before, after)) return;
    this.settings = after;
    this.settingsChanges.emit({ before, after });
  }

  /** Their copies stay as they are. */
  forgetAll(): void {
    for (const key of [...this.#digests.keys(), ...this.#waiting.keys()]) this.#forget(key);
    for (const { metadata } of this.withdrawals.values()) this.withdrawals.set(keyOf(metadata), undefined);
  }

  #forget(key: string): void {
    this.#waiting.delete(key);
    this.#digests.delete(key);
    this.#checked.delete(key);
    this.works.set(key, undefined);
  }
}
