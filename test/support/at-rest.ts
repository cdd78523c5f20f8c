import { isDeepStrictEqual } from 'node:util';
import { scrape, sumsBy } from './metrics.ts';
import * as make from './objects.ts';
import { until } from './until.ts';

export const PROBE_INTERVAL_MS = 200;
/** `atRest` counts probes, so a control plane that it waits for should have these flags. */
export const FAST_PROBES = ['--cluster-status-update-frequency', `${PROBE_INTERVAL_MS}ms`];
/** Enough to outlast the batching of Events and of policies' status. */
const QUIET_PROBES = 8;

/** The store's revision, which every write raises but that of a lease. */
export const revisionOf = async (control) => (await control.call('GET', '/admin/v1/changes')).revision;

const byController = async (control, metric) => sumsBy('controller', metric, await scrape(control));

export const reconcilesOf = (control) => byController(control, 'flotilla_reconciles_total');

/** A killed process keeps its leases for a while, and each service takes them over in its own time. */
async function holdsAllLeases(control) {
  const { items } = await control.call('GET', '/admin/v1/services');
  return items.every(({ available, replicas }) => available && replicas.length === 1);
}

/**
 * Waits until every Work has been checked against its member, no key is queued, and then each member is probed several
 * times with no other reconcile and no write.
 */
export async function atRest(control) {
  let quiet;
  await until(
    'the control plane is at rest',
    async () => {
      const [clusters, works] = await Promise.all([control.list(make.cluster()), control.list(make.works)]);
      const { clusters: probes = 0, ...others } = await reconcilesOf(control);
      const isChecked = ({ metadata: { name } }) =>
        (others[`works/${name}`] ?? 0) >=
        works.filter(({ metadata }) => metadata.namespace === `karmada-es-${name}`).length;
      const { clusters: dueProbes, ...queued } = await byController(control, 'flotilla_queue_length');
      const isIdle =
        (await holdsAllLeases(control)) &&
        clusters.every(isChecked) &&
        Object.values(queued).every((length) => length === 0);

      const state = [others, await revisionOf(control)];
      if (!isIdle || !isDeepStrictEqual(state, quiet?.state)) quiet = { state, probes };
      return probes >= quiet.probes + QUIET_PROBES * clusters.length;
    },
    { timeoutMs: 40_000 },
  );
}
