import { ignoring, pause, unlessAborted, withTimeout } from '@flotilla/base';
import { Cluster } from '@flotilla/kinds/cluster';
import { type TimelineEntry, TimelinePage } from '@flotilla/kinds/timeline';
import { groupKindOf } from '@flotilla/kube';
import { typeOf } from '@flotilla/kube/kind';
import { create } from '@flotilla/store';
import type { Ports } from '../ports.ts';
import { entriesOf } from './entries.ts';

const QUIET_MS = 400;
const MAX_DELAY_MS = 3000;
/** With so much waiting, a flush does not wait for quiet. */
const ENOUGH_BYTES = 32 << 10;
const RETRY_INTERVAL_MS = 2000;
/** A store that does not answer must not keep the process from stopping. */
const COMMIT_TIMEOUT_MS = 2000;
/** Of one flush. */
const MAX_SCOPE_BYTES = 256 << 10;
const MAX_BYTES = 1 << 20;
/** About what a page takes besides its entries. */
const BYTES_OF_PAGE = 300;
const [CLUSTERS, CLUSTER_SCOPED] = ['/clusters', '/'];

const scopeOf = ({ subject }: TimelineEntry) =>
  subject.namespace || (groupKindOf(subject) === groupKindOf(Cluster) ? CLUSTERS : CLUSTER_SCOPED);

/**
 * Has what this process commits written to the timelines. The writer is the one place that knows both the change and its
 * author. Entries are gathered off the path of the work itself, and nothing may depend on one.
 */
export function recordTimelines({
  objects,
  clock,
  newUid,
  log,
  tasks,
}: Ports<'objects' | 'clock' | 'newUid' | 'log' | 'tasks'>): void {
  const waiting = new Map<string, { bytes: number; entries: TimelineEntry[] }>();
  let [total, dropped, commits, isDraining] = [0, 0, 0, false];

  function add(entry: TimelineEntry): void {
    const [scope, bytes] = [scopeOf(entry), JSON.stringify(entry).length];
    const page = waiting.get(scope) ?? { bytes: BYTES_OF_PAGE, entries: [] };
    // What happens to a cluster is the cause of a flood, and must not be lost in it.
    if (page.bytes + bytes > MAX_SCOPE_BYTES || (total + bytes > MAX_BYTES && scope !== CLUSTERS)) {
      dropped += 1;
      return;
    }
    page.entries.push(entry);
    page.bytes += bytes;
    total += bytes;
    waiting.set(scope, page);
  }

  /** Pages keep their names from one attempt to the next, so one whose answer was lost is not stored twice. */
  async function flush(): Promise<void> {
    const pages = [...waiting].map(([scope, page]) =>
      create(TimelinePage, { ...typeOf(TimelinePage), metadata: { name: newUid() }, scope, ...page }),
    );
    if (dropped > 0) log.warn({ dropped }, 'timeline entries were dropped');
    waiting.clear();
    [total, dropped] = [0, 0];
    const attempt = () =>
      objects
        .commit(pages, { isBulk: true })
        .catch(ignoring('AlreadyExists'))
        .then(
          () => true,
          (err: unknown) => log.debug({ err }, 'timeline entries could not be stored'),
        );
    const never = new AbortController().signal;
    while (!(await withTimeout(clock, COMMIT_TIMEOUT_MS, never, (signal) => unlessAborted(attempt(), signal)))) {
      if (tasks.signal.aborted) return;
      await pause(clock, RETRY_INTERVAL_MS, tasks.signal);
    }
  }

  /** So that a burst of work is followed by one commit, and not interleaved with several. */
  async function quiet(): Promise<void> {
    const deadline = clock.monotonic() + MAX_DELAY_MS;
    let seen;
    do {
      seen = commits;
      await pause(clock, QUIET_MS, tasks.signal);
    } while (commits !== seen && total < ENOUGH_BYTES && clock.monotonic() + QUIET_MS <= deadline);
  }

  async function drain(): Promise<void> {
    isDraining = true;
    while (waiting.size > 0) {
      await quiet();
      await flush();
    }
    isDraining = false;
  }

  objects.onCommitted = (changes, author = { service: 'api' }) => {
    commits += 1;
    try {
      entriesOf(changes, author, clock.now()).forEach(add);
    } catch (err) {
      // The write has succeeded, and its writer must hear so.
      log.error({ err }, 'a change could not be put on a timeline');
    }
    if (waiting.size > 0 && !isDraining) tasks.spawn(drain());
  };
}
