import { jsonEqual } from '@flotilla/base/json';
import { Channel } from '@flotilla/controller';
import { SERVED_KINDS } from '@flotilla/kinds';
import { type Binding, BINDING_KINDS, mayBeInFlight, type Reservation, unitsInFlight } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { QuotaReport } from '@flotilla/kinds/quota-report';
import { bindingKeyOf, clusterOf, Work } from '@flotilla/kinds/work';
import { identify, identityOf, isTerminating, keyOf } from '@flotilla/kube';
import { isTemplateKind, type Kind } from '@flotilla/kube/kind';
import {
  DynamicView,
  type Index,
  indexBindingsByTemplate,
  indexWorksByBinding,
  namesOnly,
  type Ports,
  type View,
} from '@flotilla/runtime';
import type { FleetState, GroupRule, NamespaceQuotas } from '../decision/fleet-state.ts';
import { Fleet } from '../decision/fleet.ts';
import { Capacity } from '../decision/room/capacity.ts';
import { type Demand, demandFor, demandOf } from '../decision/room/demand.ts';
import { podNamespaceOf, type QuotaDemand, quotaDemandOf } from '../decision/room/quota-demand.ts';
import { QuotaHeadroom } from '../decision/room/quota-headroom.ts';
import type { QuotaEnforcer } from '../quotas/enforcer.ts';
import { eligibilityChanged } from './cluster-changes.ts';
import { Groups } from './groups.ts';
import { type Flight, InFlight } from './in-flight.ts';

const LAPSE_CHECK_INTERVAL_MS = 5000;

/** The scheduler reads a Work's marks and status, and of its manifest only what it is. */
const withoutContent = ({ spec, ...work }: Work): Work => ({
  ...work,
  spec: {
    workload: {
      manifests: spec.workload?.manifests?.map(({ apiVersion, kind, metadata: { namespace, name } }) => ({
        apiVersion,
        kind,
        metadata: { namespace, name },
      })),
    },
  },
});

/** It is enough to know that a template exists. A Secret takes no room, so not even that is asked of one. */
const mayTakeRoom = (kind: Kind) => isTemplateKind(kind) && !kind.encrypted;

/** Any version of a binding may be the one that stays, so each place counts the largest. */
const largestOf = <T>(flights: readonly Flight<T>[]): Flight<T>[] => [
  ...new Map(flights.toSorted((a, b) => a.units - b.units).map((flight) => [flight.place, flight])).values(),
];

/**
 * The real fleet, with what other bindings take up there. All of it is derived from the store, except the
 * decisions that are still being written: they count from the moment that they are made.
 */
export class SchedulerCache implements FleetState {
  readonly bindings: View<Binding>;
  readonly clusters: View<Cluster>;
  readonly works: View<Work>;
  readonly quotaReports: View<QuotaReport>;
  /** One summary can free the room of a thousand bindings at once, and one event stands for them all. */
  readonly roomFreed = new Channel<object>('freed room');
  readonly groupChanges = new Channel<{ readonly group: string }>('affinity groups');
  readonly #templates: DynamicView;
  readonly #worksByBinding: Index<Work>;
  readonly #reportsByNamespace: Index<QuotaReport>;
  readonly #inFlight = new InFlight<Cluster, Demand, Capacity>((cluster) => Capacity.of(cluster));
  /** By the key of the report, and only in the namespaces that have one. */
  readonly #inFlightToQuotas = new InFlight<QuotaReport, QuotaDemand, QuotaHeadroom>((one) => QuotaHeadroom.of(one));
  readonly #groups = new Groups();
  readonly #beingWritten = new Map<string, readonly Binding[]>();
  readonly #decidedOn = new WeakMap<Binding, Fleet>();
  #fleet?: Fleet;
  #isRoomFreed = false;

  private constructor(
    private readonly ports: Ports<'cache' | 'clock' | 'tasks'>,
    readonly enforcer: QuotaEnforcer,
  ) {
    const { cache } = ports;
    this.bindings = cache.view(...BINDING_KINDS);
    this.clusters = cache.view(Cluster);
    this.#templates = new DynamicView(cache, SERVED_KINDS, mayTakeRoom, namesOnly);
    this.works = cache.partialView(Work, { project: withoutContent });
    this.#worksByBinding = indexWorksByBinding(cache);
    this.quotaReports = cache.view(QuotaReport);
    this.#reportsByNamespace = this.quotaReports.indexBySpec(({ metadata }) => [metadata.namespace]);
  }

  static async open(
    ports: Ports<'cache' | 'clock' | 'tasks'>,
    enforcer: QuotaEnforcer,
    reserved: readonly Reservation[] = [],
  ): Promise<SchedulerCache> {
    const state = new SchedulerCache(ports, enforcer);
    for (const { cluster, units, pods } of reserved) {
      state.#inFlight.reserve({ place: cluster, units, demand: demandFor(pods) });
    }
    await ports.cache.sync(ports.tasks.signal);
    state.#follow();
    return state;
  }

  get fleet(): Fleet {
    return (this.#fleet ??= new Fleet(this.clusters.values()));
  }

  now(): number {
    return this.ports.clock.now();
  }

  /** The binding's Works, by cluster. */
  worksOf(key: string): Map<string, Work> {
    return new Map(this.#worksByBinding.get(key).map((work) => [clusterOf(work), work]));
  }

  capacityOf(name: string): Capacity {
    return this.#inFlight.roomAt(name, this.clusters.get(name) as Cluster);
  }

  hasQuotas(namespace: string): boolean {
    return this.#reportsByNamespace.has(namespace);
  }

  headroomOf(cluster: string, namespace: string): QuotaHeadroom | undefined {
    const key = keyOf({ namespace, name: cluster });
    const report = this.quotaReports.get(key);
    return report && this.#inFlightToQuotas.roomAt(key, report);
  }

  clustersOfPeers(binding: Binding, rule: GroupRule): ReadonlySet<string> {
    return this.#groups.clustersOfPeers(binding, rule);
  }

  quotasOver(binding: Binding): NamespaceQuotas | undefined {
    return this.enforcer.quotasOver(binding);
  }

  /** Counts a decided binding until the returned function is called: once the cache has it, or the write has failed. */
  assume(decided: Binding): () => void {
    const key = keyOf(decided.metadata);
    this.#decidedOn.set(decided, this.fleet);
    const update = (versions: readonly Binding[]) => {
      if (versions.length > 0) this.#beingWritten.set(key, versions);
      else this.#beingWritten.delete(key);
      this.#refresh(key);
    };
    update([...(this.#beingWritten.get(key) ?? []), decided]);
    return () => update(this.#beingWritten.get(key)?.filter((one) => one !== decided) ?? []);
  }

  /** Whether the cache is just now showing a decision made here, and the fleet is still the one that it was made on. */
  hasJustDecided({ metadata, status }: Binding): boolean {
    const isIt = (assumed: Binding) =>
      this.#decidedOn.get(assumed) === this.#fleet && jsonEqual(assumed.status, status);
    return this.#beingWritten.get(keyOf(metadata))?.some(isIt) ?? false;
  }

  #follow(): void {
    const byTemplate = indexBindingsByTemplate(this.ports.cache);
    const accountOf = (work?: Work) => work && !isTerminating(work) && work.status?.accountedReplicas;
    this.bindings.keys().forEach((key) => this.#refresh(key));
    this.bindings.subscribe(({ key }) => this.#refresh(key));
    this.works.subscribe(({ object, before, after }) => {
      const key = bindingKeyOf(object);
      if (key && accountOf(before) !== accountOf(after)) this.#refresh(key);
    });
    this.#templates.all.subscribe(({ object, before, after }) => {
      if (!before || !after) byTemplate.get(identify(object)).forEach(({ metadata }) => this.#refresh(keyOf(metadata)));
    });
    this.clusters.subscribe((change) => {
      if (eligibilityChanged(change)) this.#fleet = undefined;
    });
    this.quotaReports.subscribe(({ object: { metadata }, before }) => {
      // What was already on its way counts against a new quota too. A cluster-scoped binding may have pods anywhere.
      const mayBeThere = (key: string) => key.startsWith(`${metadata.namespace ?? ''}/`) || !key.includes('/');
      for (const key of before ? [] : this.#inFlight.bindings().filter(mayBeThere)) this.#refresh(key);
    });
    this.ports.tasks.every(LAPSE_CHECK_INTERVAL_MS, () =>
      this.#inFlight.bindings().forEach((key) => this.#refresh(key)),
    );
  }

  #flightsOf(key: string, binding: Binding): Flight<Demand>[] {
    if (!mayBeInFlight(binding, this.now()) || !this.#templates.has(identityOf(binding.spec.resource))) return [];
    const works = this.#worksByBinding.get(key).filter((work) => !isTerminating(work));
    const accounted = new Map(works.map((work) => [clusterOf(work), work.status?.accountedReplicas ?? 0]));
    const demand = demandOf(binding);
    return unitsInFlight(binding, accounted).map(({ cluster, units }) => ({ place: cluster, units, demand }));
  }

  #againstQuotas(binding: Binding, flights: readonly Flight<Demand>[]): Flight<QuotaDemand>[] {
    const namespace = podNamespaceOf(binding);
    if (flights.length === 0 || !namespace || !this.hasQuotas(namespace)) return [];
    const demand = quotaDemandOf(binding);
    return flights.map(({ place: name, units }) => ({ place: keyOf({ namespace, name }), units, demand }));
  }

  #refresh(key: string): void {
    const stored = this.bindings.get(key);
    const versions = [...(stored && !isTerminating(stored) ? [stored] : []), ...(this.#beingWritten.get(key) ?? [])];
    const flights = versions.map((version) => this.#flightsOf(key, version));
    const toQuotas = versions.flatMap((version, index) => this.#againstQuotas(version, flights[index] ?? []));
    if (this.#inFlight.set(key, largestOf(flights.flat()))) this.#announceFreedRoom();
    if (this.#inFlightToQuotas.set(key, largestOf(toQuotas))) this.#announceFreedRoom();
    for (const group of this.#groups.set(key, versions)) this.groupChanges.emit({ group });
  }

  #announceFreedRoom(): void {
    if (this.#isRoomFreed) return;
    this.#isRoomFreed = true;
    queueMicrotask(() => {
      this.#isRoomFreed = false;
      this.roomFreed.emit({});
    });
  }
}
