// An endpoint changes on one real API server, and is to reach three others: written straight to them, and then through
// a MultiClusterService.
import { pathTo } from '../support/api.ts';
import { namespace, service } from '../support/objects.ts';
import { realMember } from '../support/real-member.ts';
import { multiClusterService, sliceOf } from '../support/services.ts';
import { until } from '../support/until.ts';
import { controlPlane } from './control-plane.ts';
import { medianOfSingles } from './delivery.ts';
import { realFleet, watchArrivals } from './real-fleet.ts';

const ENDPOINTS = 20;
const api = service('load', 'api');

/** Each generation has another first endpoint. */
const sliceAt = (name, generation) =>
  sliceOf(api, name, `10.1.1.${generation}`, ...Array.from({ length: ENDPOINTS - 1 }, (_, at) => `10.1.0.${at + 1}`));

/** From when a change is sent to the `writers` until every consumer's watch has shown it, in the slice `arriving`. */
async function medianOfChanges(bench, { writers, written, consumers, arriving }) {
  await Promise.all(writers.map((member) => member.create(sliceAt(written, 1))));
  for (const member of consumers) await until('the slice is there', () => member.get(sliceAt(arriving, 1)));
  const arrivalOf = await watchArrivals(consumers, sliceAt(arriving, 1));
  let generation = 1;
  return medianOfSingles(
    bench,
    () => arrivalOf(arriving, ++generation),
    () => {
      const slice = sliceAt(written, generation);
      return Promise.all(writers.map((member) => member.call('PUT', pathTo(slice), slice)));
    },
  );
}

export async function endpoints(bench) {
  const { record, defer } = bench;
  const [provider, consumers] = [await realMember(defer, { 'authorization-mode': 'RBAC' }), await realFleet(bench)];
  const members = [provider, ...consumers];
  await Promise.all(members.map((member) => member.create(namespace('load'))));
  const direct = await medianOfChanges(bench, { writers: consumers, written: 'direct', consumers, arriving: 'direct' });

  const plane = await controlPlane(bench);
  const [{ metadata }] = await plane.join(members);
  await plane.api.create(namespace('load'), api, multiClusterService(api, [metadata.name]));
  const arriving = `${metadata.name}-api-1`;
  const through = await medianOfChanges(bench, { writers: [provider], written: 'api-1', consumers, arriving });

  record("An endpoint's change, direct", direct, 'ms');
  record("An endpoint's change, through Flotilla, with the provider's own write", through, 'ms');
  record("An endpoint's change, as a multiple of direct", through / direct, 'times', { most: 3 });
}
