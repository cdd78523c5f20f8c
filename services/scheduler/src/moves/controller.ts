import { hasCode } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import { awaitsDecision, type Binding, bindingKindOf, EVICTING, whyNotScheduled } from '@flotilla/kinds/binding';
import type { Cluster } from '@flotilla/kinds/cluster';
import { failbackDelayOf } from '@flotilla/kinds/placement';
import { bindingKeyOf, Work } from '@flotilla/kinds/work';
import { conditionOf, isTerminating, keyOf } from '@flotilla/kube';
import { Controller, type Ownership, type Runtime, type Turn } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import { termInUse } from '../decision/profile.ts';
import { eventsOf } from '../record.ts';
import { changesEligibility, mayHaveMoreRoom } from '../world/cluster-changes.ts';
import type { LiveWorld } from '../world/live-world.ts';
import { Pacer } from './pacer.ts';
import { areMostDown, planMove } from './plan.ts';
import type { Change, MoveSettings } from './situation.ts';

const evicts = (cluster?: Cluster) => cluster?.spec.taints?.some(({ effect }) => effect === 'NoExecute') === true;

const mayBeAway = (binding: Binding) =>
  failbackDelayOf(binding) !== undefined &&
  (termInUse(binding) > 0 ||
    binding.status?.displacedFrom !== undefined ||
    binding.spec.placement?.clusterAffinities?.some(({ overflowAffinities }) => overflowAffinities) === true);

/** Whether it is in the middle of something that a change to any cluster could move on. */
const isUnsettled = (binding: Binding) =>
  (binding.spec.gracefulEvictionTasks ?? binding.status?.unhealthyCopies ?? conditionOf(binding, EVICTING)) !==
    undefined || mayBeAway(binding);

/** Evicts, deschedules and fails back, at one pace for the whole fleet. Bindings with nothing wrong never get here. */
export function moveBindings(runtime: Runtime, leadership: Ownership, world: LiveWorld, settings: MoveSettings): void {
  const { clock, cache, log } = runtime;
  const { bindings, clusters } = world;
  const works = cache.view(Work);
  const byCluster = bindings.index(({ spec }) => spec.clusters?.map(({ name }) => name) ?? []);
  const unsettled = bindings.index((binding) => (isUnsettled(binding) ? [''] : []));
  const stuck = works.index((work) => (work.status?.unschedulable ? [bindingKeyOf(work)] : []));
  const pacer = new Pacer(clock, settings.resourceEvictionRate, (key) => controller.enqueue(key));
  runtime.signal.addEventListener('abort', () => pacer.stop());
  let mostClustersAreDown = areMostDown(clusters.values(), settings);

  const mayMove = (binding: Binding) =>
    isUnsettled(binding) ||
    binding.spec.failover?.application !== undefined ||
    stuck.has(keyOf(binding.metadata)) ||
    (binding.spec.clusters ?? []).some(({ name }) => evicts(clusters.get(name)));
  const keysOf = (some: readonly Binding[]) => some.filter(mayMove).map(({ metadata }) => keyOf(metadata));

  async function write(stored: Binding, { binding, events }: Change, { commit }: Turn): Promise<void> {
    if (jsonEqual(stored, binding)) return;
    const release = world.promise(binding);
    const effects = [put(bindingKindOf(stored.metadata), stored, binding), ...events, ...eventsOf(stored, binding)];
    await commit(effects).finally(release);
  }

  const controller: Controller = new Controller(runtime, leadership, {
    name: 'moves',
    keys: () => [...keysOf(bindings.values()), ...pacer.keys()],
    priorityOf: (key) => bindings.get(key)?.spec.schedulePriority?.priority ?? 0,
    async reconcile(key, turn) {
      const binding = bindings.get(key);
      if (!binding || whyNotScheduled(binding)) pacer.leave(key);
      // It keeps its place in the line while the scheduler catches up with it.
      if (!binding || whyNotScheduled(binding) || awaitsDecision(binding)) return 'done';
      const { move, meanwhile, againAt } = planMove(binding, {
        now: clock.now(),
        settings,
        world,
        clusterNamed: (name) => clusters.get(name),
        copies: world.copiesOf(key),
        mostClustersAreDown,
      });
      if (!move) pacer.leave(key);
      if (!move || !pacer.ask(key, move.canWait)) {
        await write(binding, meanwhile, turn);
        return { againAt };
      }
      await write(binding, move, turn).catch((error: unknown) => {
        if (!hasCode(error, 'Conflict')) pacer.leave(key);
        throw error;
      });
      pacer.went(key);
      return 'done';
    },
  });

  function consider(key: string | undefined): void {
    const binding = bindings.get(key ?? '');
    if (binding && mayMove(binding)) controller.enqueue(key);
  }
  bindings.onChange(({ key, object, before }) => {
    if (mayMove(object) || (before && isUnsettled(before))) controller.enqueue(key);
  });
  works.onChange(({ object }) => consider(bindingKeyOf(object)));

  const stateOf = (cluster?: Cluster) => cluster && [cluster.status?.conditions, isTerminating(cluster)];
  clusters.onChange(({ key, before, after }) => {
    const hasChanged = changesEligibility(before, after) || !jsonEqual(stateOf(before), stateOf(after));
    if (hasChanged && mostClustersAreDown !== areMostDown(clusters.values(), settings)) {
      mostClustersAreDown = !mostClustersAreDown;
      if (mostClustersAreDown) log.warn('most clusters look down, so nothing is evicted');
      else log.info('enough clusters are up again for evictions');
    }
    if (hasChanged) controller.enqueueAll(keysOf([...unsettled.get(''), ...byCluster.get(key)]));
    else if (before && after && mayHaveMoreRoom(before, after)) {
      controller.enqueueAll([...stuck.values(), ...keysOf(unsettled.get('').filter(mayBeAway))]);
    }
  });
}
