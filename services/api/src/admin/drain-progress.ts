import { assessDrain, describeObstacle, type DrainProgress } from '@flotilla/assess';
import { compareText } from '@flotilla/base/json';
import type { Cluster } from '@flotilla/kinds/cluster';
import { keyOf } from '@flotilla/kube';
import { type Static, Type } from '@sinclair/typebox';
import type { QueryContext } from './context.ts';
import { holdingsOn } from './holdings.ts';
import { listingBindingsOf } from './rights.ts';
import { referenceSchema } from './schemas.ts';

const MAX_OBSTACLES = 20;

export const drainProgressSchema = Type.Object(
  {
    since: Type.Optional(Type.String()),
    moved: Type.Integer({ description: 'How many workloads have left since it began' }),
    remaining: Type.Integer(),
    stuck: Type.Integer({ description: 'How many of the remaining will not leave by themselves' }),
    obstacles: Type.Array(Type.Object({ workload: referenceSchema, message: Type.String() }), {
      description: `The first ${MAX_OBSTACLES} of those that the caller may see`,
    }),
  },
  { description: 'From the start of a drain until the cluster is uncordoned' },
);

export function drainOf(cluster: Cluster, context: QueryContext): DrainProgress | undefined {
  const { name } = cluster.metadata;
  const held = holdingsOn(name, context).map(({ binding }) => binding);
  return assessDrain(cluster, held, context.bindingsByDisplacement.get(name));
}

export const describeDrain = (
  { stuck, ...progress }: DrainProgress,
  { allows }: QueryContext,
): Static<typeof drainProgressSchema> => ({
  ...progress,
  stuck: stuck.length,
  obstacles: stuck
    .filter(({ binding }) => allows(listingBindingsOf(binding.metadata)))
    .sort((a, b) => compareText(keyOf(a.binding.metadata), keyOf(b.binding.metadata)))
    .slice(0, MAX_OBSTACLES)
    .map(({ binding, obstacle }) => ({ workload: binding.spec.resource, message: describeObstacle(obstacle) })),
});
