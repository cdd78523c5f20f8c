import { once } from 'node:events';
import { type Clock, messageOf, pause, Scope } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import { builtIn } from '@flotilla/kube/built-in';
import { pathOf } from '@flotilla/kube-client';
import type { MemberWatches } from '@flotilla/members';
import { type MemberSlice, readSlice } from './read.ts';

/** Of all that is kept of a member's slices, as JSON. It is about 500,000 endpoints. */
const MAX_BYTES = 64 << 20;
const RETRY_WHEN_FULL_MS = 60_000;
const LIST_CHECK_MS = 1000;
const MAX_CAUSE_LENGTH = 300;

/** With neither, the member has yet to answer. */
export interface Listing {
  readonly slices?: readonly MemberSlice[];
  readonly fault?: string;
}

export interface SliceSource {
  readonly cluster: string;
  /** For an agent that is limited to some namespaces. */
  readonly namespace?: string;
}

/** The slices of one member by service, for as long as some service wants them. */
export class SliceWatch {
  readonly services = new Set<string>();
  readonly #slices = new Map<string, Map<string, MemberSlice>>();
  #bytes = 0;
  #state: { readonly isCurrent?: boolean; readonly fault?: string } = {};

  constructor(
    private readonly source: SliceSource,
    private readonly onChange: (service: string) => void,
  ) {}

  read(service: string): Listing {
    const { isCurrent, fault } = this.#state;
    return isCurrent ? { slices: [...(this.#slices.get(service)?.values() ?? [])] } : { fault };
  }

  async run(watches: MemberWatches, clock: Clock, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await this.#followUntilFull(watches, clock, new Scope(signal));
      this.#slices.clear();
      this.#bytes = 0;
      await pause(clock, RETRY_WHEN_FULL_MS, signal);
    }
  }

  async #followUntilFull(watches: MemberWatches, clock: Clock, scope: Scope): Promise<void> {
    const { cluster, namespace } = this.source;
    const noteState = () => {
      if (scope.ended()) return;
      const { isListed, staleness, failure } = informer;
      const cause = staleness?.cause ?? (!isListed && failure ? messageOf(failure) : undefined);
      this.#setState(isListed && !staleness, cause?.slice(0, MAX_CAUSE_LENGTH));
    };
    const onChange = (before: MemberSlice | undefined, after: MemberSlice | undefined) => {
      if (scope.ended() || jsonEqual(before, after)) return;
      this.#replace(before, after);
      if (this.#bytes <= MAX_BYTES) return;
      this.#setState(false, `together they are over ${MAX_BYTES >> 20} MiB`);
      scope.end();
    };
    const path = pathOf(builtIn.EndpointSlice, { namespace });
    const informer = watches(
      cluster,
      { path, reduce: readSlice, onChange, onStalenessChange: noteState },
      scope.signal,
    );
    // An informer tells of no list that is empty, and of none that fails.
    while (!scope.ended()) {
      const isListed = await informer.read(scope.signal).then(Boolean, () => false);
      noteState();
      if (isListed) break;
      await pause(clock, LIST_CHECK_MS, scope.signal);
    }
    if (!scope.ended()) await once(scope.signal, 'abort');
  }

  #setState(isCurrent: boolean, cause: string | undefined): void {
    const state = { isCurrent, fault: cause === undefined ? undefined : `its slices cannot be read: ${cause}` };
    if (jsonEqual(state, this.#state)) return;
    this.#state = state;
    for (const service of this.services) this.onChange(service);
  }

  #replace(before: MemberSlice | undefined, after: MemberSlice | undefined): void {
    this.#bytes += (after?.bytes ?? 0) - (before?.bytes ?? 0);
    if (before) {
      const siblings = this.#slices.get(before.service);
      siblings?.delete(before.name);
      if (siblings?.size === 0) this.#slices.delete(before.service);
    }
    if (after) {
      const siblings = this.#slices.get(after.service) ?? new Map<string, MemberSlice>();
      this.#slices.set(after.service, siblings.set(after.name, after));
    }
    for (const one of [before, after]) if (one && this.services.has(one.service)) this.onChange(one.service);
  }
}
