// The part of the store that an action is planned on. It stays on the server, and so is not cut down to the caller's rights.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Action } from '@flotilla/actions';
import { FlotillaError } from '@flotilla/base';
import { stringifyJson } from '@flotilla/base/json';
import { CLUSTER_NAMESPACE } from '@flotilla/kinds/cluster';
import { APPROVAL_KINDS } from '@flotilla/kinds/rollout-approval';
import { HISTORY_KINDS, RELEASE_HISTORY_KINDS } from '@flotilla/kinds/rollout-history';
import type { KubeObject } from '@flotilla/kube';
import { collectionOf, type Kind } from '@flotilla/kube/kind';
import type { QueryContext } from '../../admin/context.ts';
import { reservedElsewhere, viewFrom } from '../../admin/namespace-state.ts';
import { kindsInPlans, settingsOf, type StateHeader, type StateLine } from '../../admin/state.ts';

const MAX_OBJECTS = 20_000;
const MAX_BYTES = 64 << 20;
/** Objects between two turns of the event loop. */
const [CHOSEN_AT_ONCE, WRITTEN_AT_ONCE] = [2000, 100];

const ROLLOUT_STATE: readonly Kind[] = [...APPROVAL_KINDS, ...HISTORY_KINDS, ...RELEASE_HISTORY_KINDS];

const tooLarge = (limit: string) =>
  new FlotillaError('RequestEntityTooLarge', `it would be planned on more than ${limit}, which is the limit`);

const isCredential = (kind: Kind, object: KubeObject) =>
  (kind.embeddedIn?.(object) ?? [object]).some(({ metadata }) => metadata.namespace === CLUSTER_NAMESPACE);

async function* written(header: StateHeader, lines: readonly StateLine[]): AsyncIterable<string> {
  yield `${stringifyJson(header)}\n`;
  for (let [start, bytes] = [0, 0]; start < lines.length; start += WRITTEN_AT_ONCE) {
    await nextTurn();
    for (const line of lines.slice(start, start + WRITTEN_AT_ONCE)) {
      const text = `${stringifyJson(line)}\n`;
      if ((bytes += Buffer.byteLength(text)) > MAX_BYTES) throw tooLarge(`${MAX_BYTES >> 20} MiB of objects`);
      yield text;
    }
  }
}

/** A rollout in a namespace needs only that namespace. What leaves a cluster competes for room with the whole fleet. */
export async function stateFor(action: Action, context: QueryContext): Promise<AsyncIterable<string>> {
  const { stored } = context.allObjects.catalog();
  const namespace = 'subject' in action ? action.subject.holder.metadata.namespace : undefined;
  const view = namespace ? viewFrom([namespace], stored) : (_kind: Kind, object: KubeObject) => object;
  const kinds = [...kindsInPlans(stored), ...('subject' in action ? ROLLOUT_STATE : [])];
  // All in one turn, so that they are of one moment.
  const collections = kinds.map((kind) => [kind, context.objectsOf(kind)] as const);
  const reserved = namespace ? reservedElsewhere([namespace], context) : undefined;

  const lines: StateLine[] = [];
  let looked = 0;
  for (const [kind, objects] of collections) {
    for (const one of objects) {
      if (++looked % CHOSEN_AT_ONCE === 0) await nextTurn();
      const object = view(kind, one);
      if (object && !isCredential(kind, object)) lines.push({ collection: collectionOf(kind), object });
      if (lines.length > MAX_OBJECTS) throw tooLarge(`${MAX_OBJECTS.toLocaleString('en')} objects`);
    }
  }
  return written({ ...settingsOf(context), hidden: [], reserved }, lines);
}
