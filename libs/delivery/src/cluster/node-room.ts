// Free room node by node, in a form that stays small for a cluster of thousands.
import { digestOf, groupBy } from '@flotilla/base';
import { compareText, filterKeys, own, unlessEmpty } from '@flotilla/base/json';
import type { NodeRoom, Taint } from '@flotilla/kinds/cluster';
import type { StringMap } from '@flotilla/kube';
import { type Amounts, formatAmounts, MILLI, UNIT } from '@flotilla/kube/resources';

/** Up to this many nodes, even the labels that tell one node from another are reported. */
const FEW_NODES = 8;
const MAX_SHAPES = 500;
/** Amounts are rounded down to so many significant bits: the first of these that leaves few enough shapes. */
const PRECISIONS = [Infinity, 6, 4, 3, 2];

interface FreeNode {
  readonly labels: StringMap;
  readonly taints: readonly Taint[];
  readonly free: Amounts;
}

/** In order of key, so that the same nodes always give the same report. */
const sortedGroups = <T>(items: readonly T[], keyOf: (item: T) => string) =>
  [...groupBy(items, keyOf)].sort(([a], [b]) => compareText(a, b)).map(([, group]) => group);

function perNodeLabelsOf(nodes: readonly FreeNode[]): string[] {
  const keys = new Set(nodes.flatMap(({ labels }) => Object.keys(labels)));
  const tellsApart = (key: string) => {
    const values = nodes.map(({ labels }) => own(labels, key)).filter((value) => value !== undefined);
    return values.length > FEW_NODES && new Set(values).size === values.length;
  };
  return [...keys].filter(tellsApart).sort(compareText);
}

function roundedDown(free: Amounts, bits: number): Amounts {
  const rounded = [...free].map(([resource, amount]) => {
    // Whole CPUs must stay whole, so millis are rounded only when there is less than one.
    const step = resource === 'cpu' && (amount < UNIT || bits === Infinity) ? MILLI : UNIT;
    const steps = amount / step;
    const dropped = BigInt(Math.max(steps.toString(2).length - bits, 0));
    return [resource, ((steps >> dropped) << dropped) * step] as const;
  });
  return new Map(rounded.filter(([, amount]) => amount > 0n).sort(([a], [b]) => compareText(a, b)));
}

export function nodeRoomOf(nodes: readonly FreeNode[]): NodeRoom {
  const perNodeLabels = perNodeLabelsOf(nodes);
  const described = nodes.map(({ labels, taints, free }) => ({
    pool: {
      labels: unlessEmpty(filterKeys(labels, (key) => !perNodeLabels.includes(key))),
      taints: unlessEmpty(taints),
    },
    free,
  }));
  const grouped = sortedGroups(described, ({ pool }) => digestOf(pool));
  const poolsAt = (bits: number) =>
    grouped.map((members) => {
      const shapes = sortedGroups(
        members.map(({ free }) => formatAmounts(roundedDown(free, bits))),
        (free) => JSON.stringify(free),
      );
      return { ...members[0].pool, nodes: shapes.map((alike) => ({ count: alike.length, free: alike[0] })) };
    });

  let pools: ReturnType<typeof poolsAt> = [];
  for (const bits of PRECISIONS) {
    pools = poolsAt(bits);
    if (pools.flatMap((pool) => pool.nodes).length <= MAX_SHAPES) break;
  }
  return { pools: unlessEmpty(pools), perNodeLabels: unlessEmpty(perNodeLabels) };
}
