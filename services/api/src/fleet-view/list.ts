// Lists across the sources. Every page shows each source as it was at the first.
import { FlotillaError, hasCode } from '@flotilla/base';
import type { Gap } from '../members/fan-out.ts';
import { malformed, type Part, partOf, type Row } from './part.ts';
import {
  type Cursor,
  formatCursor,
  formatPosition,
  parseCursor,
  type Position,
  versionAskedOf,
  withinLimit,
} from './position.ts';
import { presentList } from './present.ts';
import {
  acceptFor,
  askEach,
  failureOf,
  gapsIn,
  limitIn,
  missingIn,
  type Outcome,
  pathOn,
  selectionOf,
  valuesIn,
  type ViewRequest,
} from './request.ts';
import type { Source } from './sources.ts';

/** The sources after the current one are asked along with it, since a page of small ones would take a round trip each. */
const READ_AHEAD = 8;

export interface Page extends Partial<Pick<Part, 'type' | 'columns'>> {
  readonly rows: Row[];
  readonly position: Position;
  readonly next?: Cursor;
  readonly gaps: readonly Gap[];
}

export const outOfView = (what: string, why = 'has left the view') =>
  new FlotillaError('Expired', `${what} ${why}: list again`);

/** So that sources that are asked together send about two pages between them. */
const shareOf = (limit: number, sources: number) => Math.min(limit, Math.ceil((2 * limit) / sources));

/** A member's page cannot be cut, since only the member can make the token for the rest. */
const fits = ({ rows, token }: Part, room: number) => (token ? rows.length === room : rows.length <= room);

/** The parameters that say which version a source is read at, or where its last page ended. */
type Start = Readonly<Record<string, string | undefined>>;

async function readPart(request: ViewRequest, source: Source, limit: number, start: Start): Promise<Part> {
  const [{ members, form, signal }, { cluster }] = [request, source];
  const most = limit < Infinity ? String(limit) : undefined;
  const path = pathOn(request, source, { ...selectionOf(request), limit: most, ...start });
  const part = partOf(cluster, await members.read({ cluster, path, accept: acceptFor(form, 'list') }, signal));
  // Its pages would never end, and the clusters after it would never be reached.
  if (part.token && part.token === start.continue) throw malformed(cluster);
  return part;
}

/** `limit` may be Infinity. Without a cursor, every source is asked, which gives the position. */
export async function readPage(
  request: ViewRequest,
  sources: readonly Source[],
  limit: number,
  cursor?: Cursor,
): Promise<Page> {
  const known = new Map<string, Outcome<Part>>();
  async function ask(some: readonly Source[], limitOf: (source: Source) => number, startOf: (key: string) => Start) {
    const outcomes = await askEach(request, some, (source, signal) =>
      readPart({ ...request, signal }, source, limitOf(source), startOf(source.key)),
    );
    // Listing again does not help with a member that says so of its latest version.
    const expired = outcomes.find(
      ({ source, gap }) => hasCode(gap?.error, 'Expired') && Object.keys(startOf(source.key)).length > 0,
    );
    if (expired) throw outOfView(`cluster "${expired.source.cluster}"`, 'no longer has that version');
    for (const outcome of outcomes) known.set(outcome.source.key, outcome);
    return outcomes;
  }

  // A member ignores the limit of a list from version 0, and its latest version is as good an answer.
  const isAnyVersion = limit < Infinity && request.query.get('resourceVersion') === '0';
  const versionAsked = isAnyVersion ? () => ({}) : versionAskedOf(request.query);
  const first = cursor ? [] : await ask(sources, () => shareOf(limit, sources.length), versionAsked);
  const position = new Map(cursor?.position);
  for (const one of first) if (!one.gap) position.set(one.source.key, one.value.version);
  const listed = sources.filter(({ key }) => position.has(key));
  if (listed.length < position.size) throw outOfView('a cluster of the first page');

  function startOf(key: string): Start {
    if (cursor?.token && key === cursor.source) return { continue: cursor.token };
    return position.get(key) ? { resourceVersion: position.get(key), resourceVersionMatch: 'Exact' } : {};
  }
  const [rows, gaps]: [(readonly Row[])[], Gap[]] = [[], gapsIn(first)];
  function pageUpTo(next?: Omit<Cursor, 'position'>): Page {
    const [{ type, columns } = {}]: Partial<Part>[] = valuesIn([...known.values()]);
    return { type, columns, rows: rows.flat(), position, gaps, next: next && { ...next, position } };
  }

  const pending = listed.slice(cursor ? listed.findIndex(({ key }) => key === cursor.source) : 0);
  let room = limit;
  for (const [index, source] of pending.entries()) {
    if (room <= 0) return pageUpTo({ source: source.key });
    const earlier = known.get(source.key);
    if (!earlier || (!earlier.gap && !fits(earlier.value, room))) {
      const isInLongSource = index === 0 && cursor?.token;
      const ahead = pending
        .slice(index + 1, isInLongSource ? 0 : index + READ_AHEAD)
        .filter(({ key }) => !known.has(key));
      await ask([source, ...ahead], (one) => (one === source ? room : shareOf(room, READ_AHEAD)), startOf);
    }
    const outcome = known.get(source.key) as Outcome<Part>;
    if (outcome.gap) {
      gaps.push(outcome.gap);
      position.delete(source.key);
      continue;
    }
    rows.push(outcome.value.rows);
    room -= outcome.value.rows.length;
    if (outcome.value.token) return pageUpTo({ source: source.key, token: outcome.value.token });
  }
  return pageUpTo();
}

export async function list(request: ViewRequest): Promise<object> {
  const { query, form, command } = request;
  const token = query.get('continue');
  const page = await readPage(
    request,
    withinLimit(request.sources()),
    limitIn(query),
    token ? parseCursor(token) : undefined,
  );
  request.gaps.push(...page.gaps);
  if (!token && page.position.size === 0 && page.gaps.length > 0) throw failureOf(page.gaps);
  // An informer would watch from the first page's version, which names that cluster, and never learn what it missed.
  const [lost] = token && form !== 'table' && !command ? missingIn(page.gaps) : [];
  if (lost) throw outOfView(`cluster "${lost.cluster}"`, 'has stopped answering');
  const metadata = { resourceVersion: formatPosition(page.position), continue: page.next && formatCursor(page.next) };
  return presentList(request, page, metadata);
}
