// Growth that `spec.clusters` does not show. It is judged with the decision, and recorded in the same write.
import { type Binding, evictionFrom, isDivided, isDivisible, type TargetCluster } from '@flotilla/kinds/binding';
import { formatFor, sizeOf } from '@flotilla/kinds/quota';
import { parseAmounts } from '@flotilla/kube/resources';
import type { Decision } from '../decision/decide.ts';

/** While nowhere fits, an evicted copy that is not a share goes on following the template. */
function withServingCopies(binding: Binding): Binding {
  const { gracefulEvictionTasks: tasks, replicas } = binding.spec;
  if (!tasks || !isDivisible(binding) || isDivided(binding)) return binding;
  const following = (share: TargetCluster) => (evictionFrom(binding, share.name) ? { ...share, replicas } : share);
  const gracefulEvictionTasks = tasks.map((task) => ({
    ...task,
    replicas,
    previous: task.previous && { ...task.previous, clusters: task.previous.clusters.map(following) },
  }));
  return { ...binding, spec: { ...binding.spec, gracefulEvictionTasks } };
}

/** Overrides that make replicas larger will do so to the new ones too. The exact figure follows once they are rendered. */
function withExtraCharge(stored: Binding | undefined, binding: Binding): Binding {
  const extra = parseAmounts(stored?.status?.extraCharge);
  // One that sets the number of replicas may add less as its share grows.
  if (!stored || extra.size === 0 || extra.has('pods')) return binding;
  const { clusters: before = [] } = stored.spec;
  const staying = binding.spec.clusters?.filter(({ name }) => before.some((one) => one.name === name));
  const [was, is] = [BigInt(sizeOf(stored, before)), BigInt(sizeOf(binding, staying))];
  if (was === 0n || is <= was) return binding;
  const grown = [...extra].map(([resource, amount]) => [resource, formatFor(resource, (amount * is) / was)] as const);
  return { ...binding, status: { ...binding.status, extraCharge: Object.fromEntries(grown) } };
}

/** `binding` has the decision's clusters. */
export const withGrowthCharged = (stored: Binding | undefined, binding: Binding, { reason }: Decision): Binding =>
  withExtraCharge(stored, reason === 'Success' ? binding : withServingCopies(binding));
