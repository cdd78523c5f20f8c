import type { StateHeader, StateLine } from '@flotilla/api';
import { FlotillaError, hasCode } from '@flotilla/base';
import { parseJson } from '@flotilla/base/json';
import type { Api } from '../../client/api.ts';
import type { InitialState } from '../../server/sandbox/index.ts';

export interface StoredObjects extends InitialState {
  readonly notes: readonly string[];
}

export const NOTHING_STORED: StoredObjects = { objects: [], notes: [] };

function adviseOffline(cause: unknown): never {
  if (!hasCode(cause, 'Forbidden')) throw cause;
  const advice = 'A plan depends on the whole fleet; --offline needs no rights';
  throw new FlotillaError('Forbidden', `${cause.message}. ${advice}`, { cause });
}

async function* parsed(lines: AsyncIterable<string>): AsyncIterable<StateLine> {
  for await (const line of lines) yield parseJson(line) as StateLine;
}

/** What the control plane stores, as far as the caller may read it. The objects are streamed, since they can be many. */
export async function storedObjectsOf(api: Api): Promise<StoredObjects> {
  const lines = api.lines('/admin/v1/state');
  const header = await lines.next().catch(adviseOffline);
  const { exclusions, hidden } = parseJson(header.value ?? '') as StateHeader;
  return {
    objects: parsed(lines),
    exclusions: { apis: exclusions.apis, namespaces: exclusions.namespaces.map((source) => new RegExp(source)) },
    notes: hidden.length > 0 ? [`You may not list ${hidden.join(', ')}, so those that are stored are left out.`] : [],
  };
}
