import { type Cluster, freeResourcesOf } from '@flotilla/kinds/cluster';
import {
  type Amounts,
  divideRoundingUp,
  MILLI,
  parseAmounts,
  subtractAmounts,
  sumAmounts,
  UNIT,
} from '@flotilla/kube/resources';
import type { Demand, Part } from './demand.ts';
import { acceptsClaim, type Pool } from './node-claim.ts';

const MAX_REPLICAS = 2 ** 31 - 1;
const MAX_REMEMBERED = 1000;

/** So many nodes of a pool that have the same amounts free. */
interface Shape {
  readonly pool: Pool;
  readonly count: number;
  readonly free: Amounts;
}

/** How many times the request fits. Kubernetes counts cpu in millis, and the rest in whole units. */
function timesFitting(request: Amounts, free: Amounts): number {
  let times = MAX_REPLICAS;
  for (const [resource, needed] of request) {
    const step = resource === 'cpu' ? MILLI : UNIT;
    const available = free.get(resource) ?? 0n;
    times =
      available > 0n ? Math.min(times, Number(divideRoundingUp(available, step) / divideRoundingUp(needed, step))) : 0;
  }
  return times;
}

const podsPerNode = ({ pool, free }: Shape, { claim, request }: Part) =>
  acceptsClaim(pool, claim) ? timesFitting(request, free) : 0;

/** Fills the nodes with pods, first fit, and says how many found no place. */
function pack(shapes: readonly Shape[], part: Part, pods: number): { shapes: Shape[]; unplaced: number } {
  let unplaced = pods;
  const packed = shapes.flatMap((shape) => {
    const each = unplaced > 0 ? podsPerNode(shape, part) : 0;
    if (each === 0) return [shape];
    const filled = Math.min(Math.floor(unplaced / each), shape.count);
    const rest = filled < shape.count ? unplaced - filled * each : 0;
    unplaced -= filled * each + rest;
    const holding = (count: number, taken: number) => ({
      ...shape,
      count,
      free: subtractAmounts(shape.free, part.request, taken),
    });
    const started = Math.min(rest, 1);
    return [holding(filled, each), holding(started, rest), { ...shape, count: shape.count - filled - started }].filter(
      ({ count }) => count > 0,
    );
  });
  return { shapes: packed, unplaced };
}

function packAll(shapes: readonly Shape[], { parts }: Demand, units: number): ReturnType<typeof pack> {
  return parts.reduce(
    (so, part) => {
      const next = pack(so.shapes, part, part.count * units);
      return { shapes: next.shapes, unplaced: so.unplaced + next.unplaced };
    },
    { shapes: [...shapes], unplaced: 0 },
  );
}

const totalOf = ({ parts }: Demand): Amounts =>
  sumAmounts(
    parts.map(
      ({ request, count }) => new Map([...request].map(([resource, amount]) => [resource, amount * BigInt(count)])),
    ),
  );

/** What a cluster has free: in all, and node by node if its executor says. */
export class Capacity {
  readonly #rooms = new Map<string, number>();

  private constructor(
    private readonly free: Amounts,
    private readonly shapes: readonly Shape[] | undefined,
  ) {}

  static of(cluster: Cluster): Capacity {
    const { nodeRoom } = cluster.status ?? {};
    const { pools = [], perNodeLabels = [] } = nodeRoom ?? {};
    const shapes = pools.flatMap(({ labels, taints, nodes }) =>
      nodes.map(({ count, free }) => ({ pool: { labels, taints, perNodeLabels }, count, free: parseAmounts(free) })),
    );
    return new Capacity(freeResourcesOf(cluster), nodeRoom && shapes);
  }

  /** What is left once these units, which the cluster has yet to report, have arrived. */
  after(demand: Demand, units: number): Capacity {
    return new Capacity(
      subtractAmounts(this.free, totalOf(demand), units),
      this.shapes && packAll(this.shapes, demand, units).shapes,
    );
  }

  /** How many more units fit. */
  roomFor(demand: Demand): number {
    const known = this.#rooms.get(demand.signature);
    if (known !== undefined) return known;
    const room = this.#measure(demand);
    if (this.#rooms.size < MAX_REMEMBERED) this.#rooms.set(demand.signature, room);
    return room;
  }

  #measure(demand: Demand): number {
    const { shapes } = this;
    const inAll = timesFitting(totalOf(demand), this.free);
    if (!shapes) return inAll;
    const onNodes = (part: Part) => shapes.reduce((pods, shape) => pods + shape.count * podsPerNode(shape, part), 0);
    const room = Math.min(inAll, ...demand.parts.map((part) => Math.floor(onNodes(part) / part.count)));
    // Components that each fit alone may still need the same node.
    return room > 0 && demand.parts.length > 1 && packAll(shapes, demand, 1).unplaced > 0 ? 0 : room;
  }
}
