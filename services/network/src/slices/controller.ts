// The key is a service, `namespace/name`. Its slices are collected once, whoever wants them.
import { changed, notOwnWrite, versionsIn, watch, type Watch } from '@flotilla/controller';
import { agentOf, Cluster, takesNamespace } from '@flotilla/kinds/cluster';
import { type CollectedFor, collectedServiceOf, servesSlices } from '@flotilla/kinds/endpoint-slice';
import { Work } from '@flotilla/kinds/work';
import { isTerminating, parseKey } from '@flotilla/kube';
import { indexCollectedSlices, type Ports, type StoreController } from '@flotilla/runtime';
import type { Operation } from '@flotilla/store';
import { commitInParts } from '../commit.ts';
import type { MemberSlices } from './member-slices.ts';
import { collect, type Collected, recordsOf } from './plan.ts';
import { planWorks, type WorkNames } from './works.ts';

/** A kind that wants slices collected. It finds them with `indexCollectedSlices`. */
export interface SliceDemand {
  readonly kind: CollectedFor;
  /** They lead to the keys of the services for which `providersOf` or `plan` may have another answer. */
  readonly watches: readonly Watch[];
  /** The keys of all the services that it wants. */
  services(): string[];
  /** The clusters to collect from. Their records stay for as long as they are named here, and are in the fleet. */
  providersOf(service: string): readonly string[];
  /** Writes that are to share a commit with the records. */
  plan?(service: string, providers: readonly Collected[], names: WorkNames): Operation[];
}

const accessChanged = changed((cluster: Cluster) => [
  isTerminating(cluster),
  servesSlices(cluster),
  agentOf(cluster)?.namespaces,
]);

export function slicesController(
  { cache, newUid }: Ports<'cache' | 'newUid'>,
  memberSlices: MemberSlices,
  demands: readonly SliceDemand[],
): StoreController {
  const [clusters, works, records] = [cache.view(Cluster), cache.view(Work), indexCollectedSlices(cache)];
  const names = { newUid, isTaken: (key: string) => works.get(key) !== undefined };
  const wantedServices = () => demands.flatMap((demand) => demand.services());

  function plan(service: string): Operation[] {
    const wishes = demands.map((demand) => ({ demand, from: new Set(demand.providersOf(service)) }));
    const providers = [...new Set(wishes.flatMap(({ from }) => [...from]))]
      .flatMap((name) => clusters.get(name) ?? [])
      .filter((cluster) => takesNamespace(cluster, parseKey(service).namespace));
    memberSlices.follow(
      service,
      providers.filter((cluster) => servesSlices(cluster) && !isTerminating(cluster)),
    );
    const stored = records.get(service);
    const collected = providers.map((one) => collect(one, memberSlices.read(service, one.metadata.name), stored));
    const isFrom = (from: ReadonlySet<string>, { cluster }: Collected) => from.has(cluster.metadata.name);
    const kindsFor = (one: Collected) =>
      wishes.filter(({ from }) => isFrom(from, one)).map(({ demand }) => demand.kind);
    const wanted = collected.flatMap((one) => recordsOf(service, one, kindsFor(one)));
    const others = wishes.flatMap(({ demand, from }) => {
      const own = collected.filter((one) => isFrom(from, one));
      return demand.plan?.(service, own, names) ?? [];
    });
    return [...planWorks(wanted, stored, names), ...others];
  }

  return {
    name: 'slices',
    keys: wantedServices,
    owns: [
      watch(works)
        .when(notOwnWrite)
        .to((change) => versionsIn(change).map(collectedServiceOf)),
    ],
    watches: [
      watch(memberSlices.changes),
      watch(clusters)
        .when(accessChanged)
        .toAll(() => [...wantedServices(), ...records.values()]),
      ...demands.flatMap(({ watches }) => watches),
    ],
    reconcile: (service, { commit }) => commitInParts(commit, plan(service)),
  };
}
