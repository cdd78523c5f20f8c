// The custom or external metrics that members list, for discovery. They are read in the background, so that no client waits.
import { Notifier, pause } from '@flotilla/base';
import { compareText } from '@flotilla/base/json';
import { changed, keysOf, versionsIn } from '@flotilla/controller';
import { Cluster, isUp } from '@flotilla/kinds/cluster';
import { type MemberClients, readListedMetrics } from '@flotilla/members';
import type { Ports } from '@flotilla/runtime';
import { fanOut } from '../members/fan-out.ts';

/** Older names are still served, while they are read again. */
const FRESH_FOR_MS = 30_000;
/** While some member does not answer, a name that no other lists stays this long. */
const GRACE_MS = 600_000;
/** Many clusters change at once after an outage. */
const PAUSE_MS = 1000;
const MAX_NAMES = 10_000;
/** `METRIC` or `RESOURCE/METRIC`. Anything else could break a client's discovery of the whole server. */
const WELL_FORMED = /^[^/]{1,253}(\/[^/]{1,253})?$/;

interface MetricName {
  readonly name: string;
  readonly namespaced: boolean;
}

export interface MetricNames {
  /** Each once, in order. */
  known(): readonly MetricName[];
}

/** A member is asked in the first of `apiVersions` that its Cluster's status lists, and with none it is not asked. */
export function followMetricNames(
  { cache, clock, log, tasks }: Ports<'cache' | 'clock' | 'log' | 'tasks'>,
  clientOf: MemberClients,
  apiVersions: readonly string[],
): MetricNames {
  const clusters = cache.view(Cluster);
  const servedBy = (cluster: Cluster | undefined) =>
    apiVersions.flatMap((one) => cluster?.status?.apiEnablements?.find((api) => api.groupVersion === one) ?? [])[0];

  let names: readonly (MetricName & { readonly seenAt: number })[] = [];
  let [readAt, isDue] = [-Infinity, true];
  const wakeUp = new Notifier();
  function readSoon(): void {
    isDue = true;
    wakeUp.notify();
  }

  async function read(): Promise<void> {
    const serving = clusters.values().filter(servedBy);
    const found = new Map<string, (typeof names)[number]>();
    // Names are gathered as they arrive, since most members list the same ones.
    async function gather(cluster: string, signal: AbortSignal) {
      const apiVersion = servedBy(clusters.get(cluster))?.groupVersion;
      const listed = apiVersion ? await readListedMetrics(clientOf(cluster), apiVersion, signal) : [];
      for (const { name, namespaced = false } of listed) {
        if (found.size < MAX_NAMES && WELL_FORMED.test(name)) found.set(name, { name, namespaced, seenAt: readAt });
      }
      return [];
    }
    const { answers, gaps } = await fanOut(clock, keysOf(serving.filter(isUp)), gather, tasks.signal);
    for (const { cluster, reason, error } of gaps) log.debug({ cluster, reason, err: error }, 'cannot list metrics');
    const isWhole = answers.length === serving.length;
    const kept = isWhole ? [] : names.filter(({ name, seenAt }) => !found.has(name) && readAt < seenAt + GRACE_MS);
    names = [...found.values(), ...kept].slice(0, MAX_NAMES).sort((a, b) => compareText(a.name, b.name));
  }

  async function run(): Promise<void> {
    while (!tasks.signal.aborted) {
      await wakeUp.until(() => isDue, tasks.signal);
      [readAt, isDue] = [clock.monotonic(), false];
      await read();
      await pause(clock, PAUSE_MS, tasks.signal);
    }
  }

  const servingChanged = changed((cluster: Cluster) => [servedBy(cluster), isUp(cluster)]);
  clusters.subscribe((change) => {
    if (versionsIn(change).some(servedBy) && servingChanged(change)) readSoon();
  });
  tasks.spawn(run());

  return {
    known() {
      if (clock.monotonic() >= readAt + FRESH_FOR_MS) readSoon();
      return names.map(({ name, namespaced }) => ({ name, namespaced }));
    },
  };
}
