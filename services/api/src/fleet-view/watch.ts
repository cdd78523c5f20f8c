// One watch over all the sources. A source that the client has not heard of is listed first, and its objects are sent as
// ADDED. One that leaves ends the watch with 410, since the view does not remember which objects it has sent.
import { FlotillaError, hasCode, pause, Scope } from '@flotilla/base';
import { nameSelector } from '@flotilla/kube';
import { isSet } from '@flotilla/kube-server';
import { Events, type Sink } from './events.ts';
import { follow, openStream } from './follow.ts';
import { outOfView, type Page, readPage } from './list.ts';
import type { Row } from './part.ts';
import { OWN_VERSION, parsePosition, UNFINISHED, withinLimit } from './position.ts';
import { askEach, failureOf, gapsIn, valuesIn, type ViewRequest } from './request.ts';
import type { Source } from './sources.ts';

const PAGE_SIZE = 500;
const CHECK_INTERVAL_MS = 2000;
/** For a source that is in the view, and has refused or failed. */
const RETRY_INTERVAL_MS = 30_000;

const keyIn = (sources: readonly Source[], { cluster, object }: Row) =>
  sources.find((one) => one.cluster === cluster && (one.key === cluster || one.namespace === object.metadata.namespace))
    ?.key ?? cluster;

/** Sends all that these sources have, from a first page on. */
async function sendAll(request: ViewRequest, sources: readonly Source[], first: Page, events: Events): Promise<void> {
  const add = (row: Row | undefined) => row && events.change('ADDED', keyIn(sources, row), row);
  for (const key of first.position.keys()) events.position.set(key, UNFINISHED);
  // The last one is held back, to carry a position from which the watch can be resumed.
  let last: Row | undefined;
  for (let page = first; ; page = await readPage(request, sources, PAGE_SIZE, page.next)) {
    const [lost] = page === first ? [] : page.gaps;
    if (lost) throw outOfView(`cluster "${lost.cluster}"`, 'has stopped answering');
    // Emptied, since the first page would otherwise stay in memory for as long as the watch.
    for (const row of page.rows.splice(0)) {
      await add(last);
      last = row;
    }
    request.members.release();
    if (!page.next) break;
  }
  for (const [key, version] of first.position) events.position.set(key, version);
  await add(last);
}

function checkInView({ sources }: ViewRequest, { position }: Events): void {
  const ready = new Set(sources().flatMap(({ key, isReady }) => (isReady ? key : [])));
  const gone = [...position.keys()].find((key) => !ready.has(key));
  if (gone) throw outOfView(`cluster "${gone}"`);
}

async function run(request: ViewRequest, asked: URLSearchParams, sink: Sink, spawn: (task: Promise<void>) => void) {
  const { clock, signal } = request;
  const events = new Events(request, sink);
  const wantsAll = isSet(asked, 'sendInitialEvents');
  for (const [key, version] of (wantsAll ? undefined : parsePosition(asked.get('resourceVersion'))) ?? []) {
    if (version === UNFINISHED) throw outOfView('the watch', 'had not sent all of its first objects');
    if (key !== OWN_VERSION) events.position.set(key, version);
  }
  checkInView(request, events);
  const unlisted = () => withinLimit(request.sources()).filter(({ key }) => !events.position.has(key));
  const [known, others] = [request.sources().filter(({ key }) => events.position.has(key)), unlisted()];
  const startsNow = asked.has('sendInitialEvents') && !wantsAll && known.length === 0;

  const [streams, first] = await Promise.all([
    askEach(request, known, (source) => openStream(request, source, events)),
    readPage(request, others, startsNow ? 1 : PAGE_SIZE),
  ]);
  const [lost] = gapsIn(streams);
  request.gaps.push(...gapsIn(streams), ...first.gaps);
  const hasAnswer = valuesIn(streams).length + first.position.size > 0;
  // After 410 the client would list and ask again, for ever if no member can take such a watch.
  if (lost && (hasAnswer || !hasCode(lost.error, 'Forbidden', 'MethodNotAllowed', 'BadRequest'))) {
    throw outOfView(`cluster "${lost.cluster}"`, 'cannot be watched');
  }
  if (!hasAnswer && request.gaps.length > 0) throw failureOf(request.gaps);
  // Only a member can say what kind the closing bookmark has. A client that is refused falls back to a list.
  if (wantsAll && !first.type) throw new FlotillaError('Invalid', 'sendInitialEvents needs a cluster to watch');
  sink.open();

  async function admit(sources: readonly Source[], page: Page, annotations?: object): Promise<void> {
    await sendAll(request, sources, page, events);
    if (page.type && page.position.size > 0) await events.bookmark(page.type, annotations);
    for (const source of sources) if (page.position.has(source.key)) spawn(follow(request, source, events));
  }
  async function everyCheck(task: () => Promise<void> | void): Promise<void> {
    for (;;) {
      await pause(clock, CHECK_INTERVAL_MS, signal);
      if (signal.aborted) return;
      await task();
    }
  }

  spawn(everyCheck(() => checkInView(request, events)));
  for (const one of streams) if (!one.gap) spawn(follow(request, one.source, events, one.value));
  const annotations = wantsAll ? { 'k8s.io/initial-events-end': 'true' } : undefined;
  await admit(others, startsNow ? { ...first, rows: [], next: undefined } : first, annotations);

  const askedAt = new Map(others.filter(({ isReady }) => isReady).map(({ key }) => [key, clock.monotonic()]));
  await everyCheck(async () => {
    const isDue = ({ key, isReady }: Source) =>
      isReady && clock.monotonic() >= (askedAt.get(key) ?? -Infinity) + RETRY_INTERVAL_MS;
    const due = unlisted().filter(isDue);
    for (const { key } of due) askedAt.set(key, clock.monotonic());
    if (due.length > 0) await admit(due, await readPage(request, due, PAGE_SIZE));
  });
}

/** Until the request's signal aborts. It throws what the client is to be told. */
export async function watch(request: ViewRequest, sink: Sink): Promise<void> {
  const query = new URLSearchParams(request.query);
  query.delete('resourceVersion');
  if (request.name) query.set('fieldSelector', nameSelector(request.name));
  const scope = new Scope(request.signal);
  await new Promise<void>((resolve, reject) => {
    scope.signal.addEventListener('abort', () => resolve());
    const spawn = (task: Promise<void>) => void task.catch(reject);
    run({ ...request, name: '', query, signal: scope.signal }, request.query, sink, spawn).then(resolve, reject);
  }).finally(scope.end);
}
