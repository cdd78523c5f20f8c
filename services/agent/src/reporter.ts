import { setImmediate as nextTurn } from 'node:timers/promises';
import { digestOf, hasCode, Notifier, pause } from '@flotilla/base';
import { type Work, WORK_FINALIZER } from '@flotilla/kinds/work';
import { hasFinalizer, isTerminating, type KubeEvent, parseKey, uidOf } from '@flotilla/kube';
import { AGENT_LIMITS, toJsonBytes, type wire } from '@flotilla/rpc/agent';
import type { Connection } from './connection.ts';
import type { Agent } from './ports.ts';
import type { State } from './works/state.ts';

const MAX_BYTES_IN_MESSAGE = 512 << 10;
const MAX_WAITING_EVENTS = 500;
const MAX_MESSAGE_LENGTH = 1024;
/** Events go along with a report, or after this long. */
const EVENT_DELAY_MS = 250;
const RETRY_MS = 1000;

/** A copy's own status can be of any size. Without it, its health still gets through. */
function withinLimit(status: NonNullable<Work['status']>): Work['status'] {
  if ((toJsonBytes(status)?.length ?? 0) <= AGENT_LIMITS.statusBytes) return status;
  return { ...status, manifestStatuses: status.manifestStatuses?.map((one) => ({ ...one, status: undefined })) };
}

/** Tells the control plane of each status that it lacks. Delivery never waits for that, and so goes on when cut off. */
export class Reporter {
  /** By key, the digest of the status that the control plane has. */
  readonly #stored = new Map<string, string>();
  /** By key, the uid of each Work whose copies have gone. */
  readonly #released = new Map<string, string>();
  readonly #urgent = new Set<string>();
  readonly #backlog = new Set<string>();
  readonly #events: wire.WorkEvent[] = [];
  #areEventsDue = false;
  readonly #changed = new Notifier();

  constructor(
    private readonly agent: Agent,
    private readonly state: State,
    private readonly connection: Connection,
  ) {
    state.works.subscribe(({ key, after, isBulk }) => {
      // The control plane may have lost its deletion.
      if (after && !isTerminating(after)) this.#released.delete(key);
      if (after) this.#note(key, isBulk);
      else for (const map of [this.#stored, this.#released]) map.delete(key);
    });
    connection.changes.subscribe(({ works = [] }) => {
      for (const { name = '', statusDigest = '' } of works) {
        this.#stored.set(state.keyOf(name), statusDigest);
        this.#note(state.keyOf(name), true);
      }
    });
  }

  noteReleased(key: string, work: Work, isBulk: boolean): void {
    this.#released.set(key, uidOf(work));
    this.#note(key, isBulk);
  }

  /** Nothing may depend on an event, so what does not fit is dropped. */
  recordEvent(key: string, { about, type, reason, message }: KubeEvent): void {
    if (this.#events.length === MAX_WAITING_EVENTS) return;
    const event = { work: parseKey(key).name, subjectUid: uidOf(about), warning: type === 'Warning', reason };
    if (this.#events.push({ ...event, message: message.slice(0, MAX_MESSAGE_LENGTH) }) > 1) return;
    this.agent.clock.after(EVENT_DELAY_MS, () => {
      this.#areEventsDue = true;
      this.#changed.notify();
    });
  }

  async run(signal: AbortSignal): Promise<void> {
    const { clock, log } = this.agent;
    for (;;) {
      await this.#changed.until(() => this.#urgent.size + this.#backlog.size > 0 || this.#areEventsDue, signal);
      // What one turn of the event loop has to report shares a message.
      await nextTurn();
      const session = await this.connection.nextSession();
      const [works, events] = [this.#take(), this.#events.splice(0, AGENT_LIMITS.reportsInMessage)];
      this.#areEventsDue = this.#events.length > 0;
      if (works.length + events.length === 0) continue;
      await session.ask({ reports: { works, events } }).catch(async (err: unknown) => {
        if (hasCode(err, 'Invalid', 'BadRequest', 'RequestEntityTooLarge')) {
          log.warn({ err }, 'a report was refused');
          return;
        }
        for (const key of works.map(({ name = '' }) => this.state.keyOf(name))) {
          this.#stored.delete(key);
          this.#note(key, true);
        }
        await pause(clock, RETRY_MS, session.signal);
      });
    }
  }

  #note(key: string, isBulk: boolean | undefined): void {
    (isBulk ? this.#backlog : this.#urgent).add(key);
    this.#changed.notify();
  }

  #take(): wire.WorkReport[] {
    const reports: wire.WorkReport[] = [];
    let bytes = 0;
    for (const lane of [this.#urgent, this.#backlog]) {
      for (const key of lane) {
        if (reports.length === AGENT_LIMITS.reportsInMessage || bytes > MAX_BYTES_IN_MESSAGE) return reports;
        lane.delete(key);
        const report = this.#reportOf(key);
        if (report) reports.push({ ...report, bulk: lane === this.#backlog });
        bytes += report?.status?.length ?? 0;
      }
    }
    return reports;
  }

  #reportOf(key: string): wire.WorkReport | undefined {
    const { work, digest } = this.state.held(key) ?? {};
    if (!work || this.state.isWaiting(key)) return undefined;
    const released = this.#released.get(key) === uidOf(work);
    if (released ? !hasFinalizer(work, WORK_FINALIZER) : !work.status || !this.state.isChecked(work)) return undefined;
    const status = released ? undefined : withinLimit(work.status ?? {});
    const statusDigest = status ? digestOf(status) : '';
    if (statusDigest === this.#stored.get(key)) return undefined;
    this.#stored.set(key, statusDigest);
    return { name: work.metadata.name, digest, released, status: toJsonBytes(status) };
  }
}
