import { jsonEqual } from '@flotilla/base/json';
import { SERVED_KINDS } from '@flotilla/kinds';
import { type Binding, BINDING_KINDS, shareOf } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { bindingKeyOf, clusterOf, Work } from '@flotilla/kinds/work';
import { identify, identityOf, isTerminating, keyOf } from '@flotilla/kube';
import { isTemplateKind } from '@flotilla/kube/kind';
import {
  type Index,
  indexBindingsByTemplate,
  indexWorksByBinding,
  Inventory,
  type Runtime,
  type View,
} from '@flotilla/runtime';
import { Fleet } from '../decision/fleet.ts';
import type { Capacity } from '../decision/room/capacity.ts';
import { demandOf } from '../decision/room/demand.ts';
import type { GroupRule, World } from '../decision/world.ts';
import { changesEligibility } from './cluster-changes.ts';
import { Groups } from './groups.ts';
import { type Flight, InFlight } from './in-flight.ts';

/** Replicas that a member has not reported this long after they were placed stop taking up its room. */
export const FLIGHT_TIME = 5 * 60_000;
const LAPSE_CHECK_INTERVAL = 5000;

interface WorldListener {
  onRoomFreed(): void;
  onGroupChanged(group: string): void;
}

/**
 * The real fleet, with what other bindings have been promised there. All of it is derived from the store, except the
 * decisions that are still being written: they count from the moment that they are made.
 */
export class LiveWorld implements World {
  readonly bindings: View<Binding>;
  readonly clusters: View<Cluster>;
  listener?: WorldListener;
  readonly #templates: Inventory;
  readonly #worksByBinding: Index<Work>;
  readonly #inFlight = new InFlight();
  readonly #groups = new Groups();
  readonly #beingWritten = new Map<string, readonly Binding[]>();
  readonly #decidedOn = new WeakMap<Binding, Fleet>();
  #fleet?: Fleet;

  private constructor(private readonly runtime: Runtime) {
    const { cache } = runtime;
    this.bindings = cache.view(...BINDING_KINDS);
    this.clusters = cache.view(Cluster);
    this.#templates = new Inventory(cache, SERVED_KINDS, isTemplateKind);
    this.#worksByBinding = indexWorksByBinding(cache);
  }

  static async open(runtime: Runtime): Promise<LiveWorld> {
    const world = new LiveWorld(runtime);
    await runtime.cache.sync(runtime.signal);
    world.#follow();
    return world;
  }

  get fleet(): Fleet {
    return (this.#fleet ??= new Fleet(this.clusters.values()));
  }

  now(): number {
    return this.runtime.clock.now();
  }

  /** The binding's Works, by cluster. */
  copiesOf(key: string): Map<string, Work> {
    return new Map(this.#worksByBinding.get(key).map((work) => [clusterOf(work), work]));
  }

  capacityOf(name: string): Capacity {
    return this.#inFlight.capacityOf(this.clusters.get(name) as Cluster);
  }

  clustersOfPeers(binding: Binding, rule: GroupRule): ReadonlySet<string> {
    return this.#groups.clustersOfPeers(binding, rule);
  }

  /** Counts a decided binding until the returned function is called: once the cache has it, or the write has failed. */
  promise(decided: Binding): () => void {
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
    const isIt = (promised: Binding) =>
      this.#decidedOn.get(promised) === this.#fleet && jsonEqual(promised.status, status);
    return this.#beingWritten.get(keyOf(metadata))?.some(isIt) ?? false;
  }

  #follow(): void {
    const byTemplate = indexBindingsByTemplate(this.runtime.cache);
    const accountOf = (work?: Work) => work && !isTerminating(work) && work.status?.accountedReplicas;
    this.bindings.keys().forEach((key) => this.#refresh(key));
    this.bindings.onChange(({ key }) => this.#refresh(key));
    this.runtime.cache.view(Work).onChange(({ object, before, after }) => {
      const key = bindingKeyOf(object);
      if (key && accountOf(before) !== accountOf(after)) this.#refresh(key);
    });
    this.#templates.all.onChange(({ object, before, after }) => {
      if (!before || !after) byTemplate.get(identify(object)).forEach(({ metadata }) => this.#refresh(keyOf(metadata)));
    });
    this.clusters.onChange(({ before, after }) => {
      if (changesEligibility(before, after)) this.#fleet = undefined;
    });
    this.runtime.every(LAPSE_CHECK_INTERVAL, () => this.#inFlight.bindings().forEach((key) => this.#refresh(key)));
  }

  #flightsOf(key: string, binding: Binding): Flight[] {
    const hasLapsed = !(this.runtime.clock.now() < Date.parse(binding.status?.lastScheduledTime ?? '') + FLIGHT_TIME);
    if (hasLapsed || !this.#templates.has(identityOf(binding.spec.resource))) return [];
    const works = this.#worksByBinding.get(key).filter((work) => !isTerminating(work));
    const accounted = new Map(works.map((work) => [clusterOf(work), work.status?.accountedReplicas ?? 0]));
    const demand = demandOf(binding);
    return (binding.spec.clusters ?? [])
      .map((target) => ({
        cluster: target.name,
        demand,
        units: shareOf(binding, target) - (accounted.get(target.name) ?? 0),
      }))
      .filter(({ units }) => units > 0);
  }

  #refresh(key: string): void {
    const stored = this.bindings.get(key);
    const versions = [...(stored && !isTerminating(stored) ? [stored] : []), ...(this.#beingWritten.get(key) ?? [])];
    // Any of the versions may be the one that stays, so each cluster counts the largest.
    const flights = versions.flatMap((version) => this.#flightsOf(key, version)).sort((a, b) => a.units - b.units);
    if (this.#inFlight.set(key, [...new Map(flights.map((flight) => [flight.cluster, flight])).values()])) {
      this.listener?.onRoomFreed();
    }
    for (const group of this.#groups.set(key, versions)) this.listener?.onGroupChanged(group);
  }
}
