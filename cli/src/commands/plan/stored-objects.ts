import type { StateHeader, StateLine } from '@flotilla/api';
import { FlotillaError, hasCode } from '@flotilla/base';
import { parseJson } from '@flotilla/base/json';
import { Work } from '@flotilla/kinds/work';
import { keyOf } from '@flotilla/kube';
import { collectionOf } from '@flotilla/kube/kind';
import type { Api } from '../../client/api.ts';
import type { InitialState } from '../../server/sandbox/index.ts';

export interface StoredObjects extends InitialState {
  readonly notes: readonly string[];
  /** The keys of the Works that have a copy on their member, once `objects` has been read. In a sandbox, all seem to. */
  readonly delivered: ReadonlySet<string>;
  /** It is of some namespaces, since the caller may not read the rest. */
  readonly isPartial?: boolean;
}

export const NOTHING_STORED: StoredObjects = { objects: [], notes: [], delivered: new Set() };

function adviseOffline(cause: unknown): never {
  if (!hasCode(cause, 'Forbidden')) throw cause;
  const advice =
    'A plan needs to read the whole fleet, or /admin/v1/state and the namespaces in the files; --offline needs no rights';
  throw new FlotillaError('Forbidden', `${cause.message}. ${advice}`, { cause });
}

const hasCopy = (work: Work) => work.status?.manifestStatuses?.some(({ delivered }) => delivered);

async function* parsed(lines: AsyncIterable<string>, delivered: Set<string>): AsyncIterable<StateLine> {
  for await (const text of lines) {
    const line = parseJson(text) as StateLine;
    if (line.collection === collectionOf(Work) && hasCopy(line.object as Work)) {
      delivered.add(keyOf(line.object.metadata));
    }
    yield line;
  }
}

/** From a header and then the objects, which are streamed, since they can be many. */
export async function storedObjectsIn(lines: AsyncGenerator<string, void>): Promise<StoredObjects> {
  const header = parseJson((await lines.next()).value ?? '') as StateHeader;
  const { exclusions, enforceQuotas, hidden, reserved, storage } = header;
  const delivered = new Set<string>();
  return {
    objects: parsed(lines, delivered),
    delivered,
    reserved,
    enforceQuotas,
    storage,
    isPartial: reserved !== undefined,
    exclusions: { apis: exclusions.apis, namespaces: exclusions.namespaces.map((source) => new RegExp(source)) },
    notes: hidden.length > 0 ? [`You may not list ${hidden.join(', ')}, so those that are stored are left out.`] : [],
  };
}

function readState(api: Api, namespaces: readonly string[] = []) {
  const query = new URLSearchParams(namespaces.map((one): [string, string] => ['namespace', one]));
  return storedObjectsIn(api.lines(`/admin/v1/state?${query.toString()}`));
}

/** What the control plane stores, as far as the caller may read it. `namespaces` will do for someone who may not read it all. */
export const storedObjectsOf = (api: Api, namespaces: readonly string[]): Promise<StoredObjects> =>
  readState(api)
    .catch((error: unknown) => {
      if (!hasCode(error, 'Forbidden') || namespaces.length === 0) throw error;
      return readState(api, namespaces);
    })
    .catch(adviseOffline);
