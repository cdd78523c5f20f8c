import { hasCode } from '@flotilla/base';
import { changed, keysOf, watch } from '@flotilla/controller';
import { awaitsDecision, type Binding, EVICTING, whyNotScheduled } from '@flotilla/kinds/binding';
import type { Cluster } from '@flotilla/kinds/cluster';
import { failbackDelayOf } from '@flotilla/kinds/placement';
import { bindingKeyOf } from '@flotilla/kinds/work';
import { conditionOf, keyOf } from '@flotilla/kube';
import type { Ports, ReconcileContext, StoreController } from '@flotilla/runtime';
import { eligibilityChanged, mayHaveMoreRoom } from '../cache/cluster-changes.ts';
import type { SchedulerCache } from '../cache/scheduler-cache.ts';
import { commitDecision } from '../commit.ts';
import { termInUse } from '../decision/profile.ts';
import { podNamespaceOf } from '../decision/room/quota-demand.ts';
import type { BindingUpdate, MoveSettings } from './context.ts';
import { followOutage } from './outage.ts';
import { planMove } from './plan.ts';
import { MoveQueue } from './queue.ts';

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

const conditionsChanged = changed((cluster: Cluster) => cluster.status?.conditions);

/** Evicts, deschedules and fails back, at one pace for the whole fleet. Bindings with nothing wrong never get here. */
export function movesController(
  { clock, log, tasks }: Ports<'clock' | 'log' | 'tasks'>,
  state: SchedulerCache,
  settings: MoveSettings,
): StoreController {
  const { bindings, clusters, works } = state;
  const byCluster = bindings.indexBySpec(({ spec }) => spec.clusters?.map(({ name }) => name) ?? []);
  const unsettled = bindings.index((binding) => (isUnsettled(binding) ? [''] : []));
  const awayIn = bindings.index((binding) => (mayBeAway(binding) ? [binding.metadata.namespace] : []));
  const evicting = clusters.index((cluster) => (evicts(cluster) ? [''] : []));
  const stuck = works.index((work) => (work.status?.unschedulable ? [bindingKeyOf(work)] : []));
  const queue = new MoveQueue(clock, settings.resourceEvictionRate);
  tasks.signal.addEventListener('abort', () => queue.stop());
  const areMostClustersDown = followOutage(clusters, settings, log);

  const mayMove = (binding: Binding | undefined) =>
    binding !== undefined &&
    (isUnsettled(binding) ||
      binding.spec.failover?.application !== undefined ||
      stuck.has(keyOf(binding.metadata)) ||
      (evicting.has('') && (binding.spec.clusters ?? []).some(({ name }) => evicts(clusters.get(name)))));

  const waitingForRoom = () => [...stuck.values(), ...keysOf(unsettled.get('').filter(mayBeAway))];
  function runsIn(namespace: string | undefined, key: string): boolean {
    const binding = bindings.get(key);
    return binding !== undefined && podNamespaceOf(binding) === namespace;
  }

  const write = (stored: Binding, { binding, events }: BindingUpdate, context: ReconcileContext) =>
    commitDecision(state, stored, binding, events, context);

  return {
    name: 'moves',
    for: watch(bindings).to(({ key, object, before }) =>
      mayMove(object) || (before && isUnsettled(before)) ? key : [],
    ),
    watches: [
      watch(works).to(({ object }) => [bindingKeyOf(object)].filter((key) => mayMove(bindings.get(key ?? '')))),
      watch(clusters)
        .when((change) => eligibilityChanged(change) || conditionsChanged(change))
        .toAll(({ key }) => keysOf([...unsettled.get(''), ...byCluster.get(key)].filter(mayMove))),
      watch(clusters).when(mayHaveMoreRoom).toAll(waitingForRoom),
      watch(state.quotaReports).toAll(({ object }) =>
        waitingForRoom().filter((key) => runsIn(object.metadata.namespace, key)),
      ),
      watch(state.enforcer.freed).toAll(({ namespace }) => keysOf(awayIn.get(namespace))),
      watch(queue.turns),
    ],
    keys: () => queue.keys(),
    priorityOf: (key) => bindings.get(key)?.spec.schedulePriority?.priority ?? 0,
    async reconcile(key, context) {
      const binding = bindings.get(key);
      if (!binding || whyNotScheduled(binding)) queue.leave(key);
      // It keeps its place in the queue while the scheduler catches up with it.
      if (!binding || whyNotScheduled(binding) || awaitsDecision(binding)) return 'done';
      const { move, meanwhile, againAt } = planMove(binding, {
        now: clock.now(),
        settings,
        state,
        clusterNamed: (name) => clusters.get(name),
        works: state.worksOf(key),
        mostClustersAreDown: areMostClustersDown(),
      });
      if (!move) queue.leave(key);
      if (!move || !queue.ask(key, move.canWait)) {
        await write(binding, meanwhile, context);
        return { againAt };
      }
      await write(binding, move, context).catch((error: unknown) => {
        if (!hasCode(error, 'Conflict')) queue.leave(key);
        throw error;
      });
      queue.went(key);
      return 'done';
    },
  };
}
