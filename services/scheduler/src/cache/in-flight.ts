/** Demands with the same signature are the same. */
interface Signed {
  readonly signature: string;
}

/** Units of one workload that are on their way to one place, and that its report does not show yet. */
export interface Flight<Demand> {
  /** A cluster, or a namespace on one. */
  readonly place: string;
  readonly demand: Demand;
  readonly units: number;
}

/** Each list has a place at most once. */
function covers(flights: readonly Flight<Signed>[], others: readonly Flight<Signed>[]): boolean {
  const byPlace = new Map(flights.map((flight) => [flight.place, flight]));
  return others.every(({ place, demand, units }) => {
    const flight = byPlace.get(place);
    return flight?.demand.signature === demand.signature && flight.units >= units;
  });
}

/** All that is in flight, by binding, and what it leaves of the room that each place has reported. */
export class InFlight<
  Report extends object,
  Demand extends Signed,
  Room extends { after(demand: Demand, units: number): Room },
> {
  readonly #byBinding = new Map<string, readonly Flight<Demand>[]>();
  /** By place and then by demand, so that a burst of like workloads is packed as one. */
  readonly #byPlace = new Map<string, Map<string, Flight<Demand>>>();
  readonly #reported = new WeakMap<Report, Room>();
  readonly #remaining = new Map<string, { from: Room; left: Room }>();

  constructor(private readonly roomIn: (report: Report) => Room) {}

  bindings(): string[] {
    return [...this.#byBinding.keys()];
  }

  /** Replaces what a binding has in flight, and says whether that gives any room back. */
  set(binding: string, flights: readonly Flight<Demand>[]): boolean {
    const before = this.#byBinding.get(binding) ?? [];
    if (before.length + flights.length === 0) return false;
    const freesRoom = !covers(flights, before);
    if (!freesRoom && covers(before, flights)) return false;

    for (const flight of before) this.#add(flight, -flight.units);
    for (const flight of flights) this.#add(flight, flight.units);
    if (flights.length > 0) this.#byBinding.set(binding, flights);
    else this.#byBinding.delete(binding);
    return freesRoom;
  }

  /** Takes room for good, for a binding that is not in the store. */
  reserve(flight: Flight<Demand>): void {
    this.#add(flight, flight.units);
  }

  roomAt(place: string, report: Report): Room {
    const from = this.#reported.get(report) ?? this.roomIn(report);
    this.#reported.set(report, from);
    const flights = this.#byPlace.get(place);
    if (!flights) return from;
    const known = this.#remaining.get(place);
    if (known?.from === from) return known.left;
    const left = [...flights.values()].reduce((room, { demand, units }) => room.after(demand, units), from);
    this.#remaining.set(place, { from, left });
    return left;
  }

  #add({ place, demand }: Flight<Demand>, change: number): void {
    const flights = this.#byPlace.get(place) ?? new Map<string, Flight<Demand>>();
    const units = (flights.get(demand.signature)?.units ?? 0) + change;
    if (units > 0) flights.set(demand.signature, { place, demand, units });
    else flights.delete(demand.signature);
    if (flights.size > 0) this.#byPlace.set(place, flights);
    else this.#byPlace.delete(place);
    this.#remaining.delete(place);
  }
}
