import type { KubeObject } from '@flotilla/kube';
import { collectionOf, type Kind } from '@flotilla/kube/kind';
import type { Change, Entry } from './contract.ts';
import { atRevision } from './entries.ts';
import type { Objects } from './objects.ts';

const BOOKMARK_INTERVAL_MS = 10_000;

/** The objects that a client has asked about. */
export interface Selection {
  matches(object: KubeObject): boolean;
  /** Every object that matches has a key that starts with this. */
  readonly prefix: string;
}

export type WatchEvent =
  | { readonly type: 'ADDED' | 'MODIFIED' | 'DELETED'; readonly revision: number; readonly object: KubeObject }
  /** Nothing else has happened up to here. It lets a quiet watcher resume from a revision that the log still covers. */
  | { readonly type: 'BOOKMARK'; readonly revision: number };

/** To a watcher, an object that leaves its selection is deleted, and one that enters is added. */
function seenThrough(selection: Selection, { key, revision, ...change }: Change): WatchEvent[] {
  if (!key.startsWith(selection.prefix)) return [];
  const selected = (entry?: Entry) => (entry && selection.matches(entry.value) ? entry.value : undefined);
  const [before, after] = [selected(change.before), selected(change.after)];
  if (after) return [{ type: before ? 'MODIFIED' : 'ADDED', revision, object: after }];
  return before ? [{ type: 'DELETED', revision, object: atRevision(before, revision) }] : [];
}

/** What happens to the selected objects after a revision. */
export async function* watchEvents(
  { store, environment: { clock } }: Objects,
  kinds: readonly Kind[],
  selection: Selection,
  after: number,
  signal: AbortSignal,
): AsyncIterable<WatchEvent> {
  let bookmarkedAt = clock.monotonic();
  const wants = (_: string, key: string) => key.startsWith(selection.prefix);
  for await (const { revision, changes } of store.follow(kinds.map(collectionOf), after, signal, { wants })) {
    for (const change of changes) yield* seenThrough(selection, change);
    if (clock.monotonic() - bookmarkedAt < BOOKMARK_INTERVAL_MS) continue;
    bookmarkedAt = clock.monotonic();
    yield { type: 'BOOKMARK', revision };
  }
}
