import type { StateHeader, StateLine } from '@flotilla/api';
import { FlotillaError, hasCode, systemEnvironment } from '@flotilla/base';
import { parseJson } from '@flotilla/base/json';
import type { Exclusions } from '@flotilla/kinds/template';
import { keyOf, revisionOf } from '@flotilla/kube';
import { encodeObject, type Entry, MemoryStore } from '@flotilla/store';
import type { Api } from '../../client/api.ts';

export interface State {
  readonly store: MemoryStore;
  readonly exclusions?: Exclusions;
  readonly notes: readonly string[];
}

export const emptyState = (): State => ({ store: new MemoryStore(systemEnvironment.clock), notes: [] });

/** A copy of the control plane, as far as the caller may read it. */
export async function liveState(api: Api): Promise<State> {
  const collections = new Map<string, Entry[]>();
  let header: StateHeader | undefined;
  try {
    for await (const line of api.lines('/admin/v1/state')) {
      if (!header) header = parseJson(line) as StateHeader;
      else {
        const { collection, object } = parseJson(line) as StateLine;
        if (!collections.has(collection)) collections.set(collection, []);
        collections
          .get(collection)
          ?.push({ key: keyOf(object.metadata), revision: revisionOf(object), value: encodeObject(object) });
      }
    }
  } catch (cause) {
    if (!hasCode(cause, 'Forbidden')) throw cause;
    throw new FlotillaError(
      'Forbidden',
      `${cause.message}. A plan depends on the whole fleet; --offline needs no rights`,
      { cause },
    );
  }
  const { store } = emptyState();
  for (const [collection, entries] of collections) store.load(collection, entries);
  const {
    exclusions: { apis, namespaces },
    hidden,
  } = header as StateHeader;
  return {
    store,
    exclusions: { apis, namespaces: namespaces.map((source) => new RegExp(source)) },
    notes: hidden.length > 0 ? [`You may not list ${hidden.join(', ')}, so those that are stored are left out.`] : [],
  };
}
