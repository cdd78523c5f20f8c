// Where an autoscaler's target runs. It is all in the store, so it costs no request to a member.
import { numberAt } from '@flotilla/base/json';
import { type Binding, destinationsOf, isDivisible, isSuspendedOn } from '@flotilla/kinds/binding';
import { strategyOf } from '@flotilla/kinds/placement';
import { clusterOf, manifestsOf, reportIn, shareIn, type Work } from '@flotilla/kinds/work';
import { conditionOf, type ConditionUpdate } from '@flotilla/kube';
import { scaleSelectorOf } from '@flotilla/kube/kind';
import { countsOf } from '@flotilla/rules/status';
import { replicasOf, type Scalable } from '../scale.ts';
import { ableToScale } from './decision/conditions.ts';
import { type Observation, sumOf } from './decision/observation.ts';

export interface Copy {
  readonly cluster: string;
  /** After overrides. */
  readonly replicas: number;
  /** Of its pods, unless only the member knows it. */
  readonly selector?: string;
}

export interface Placed extends Pick<Observation, 'runningReplicas' | 'placedPods' | 'podsPerReplica' | 'refusal'> {
  /** The clusters whose copies are being replaced, and may still have some of the load. */
  readonly leaving: readonly string[];
  readonly target: Scalable;
  readonly copies: readonly Copy[];
}

/** A copy that is kept on purpose, or that cannot be deleted from a lost cluster, would hold the count for ever. */
function leavingIn(binding: Binding, works: readonly Work[], isReady: (cluster: string) => boolean): string[] {
  const { gracefulEvictionTasks = [] } = binding.spec;
  const evicted = gracefulEvictionTasks.flatMap(({ fromCluster, suppressDeletion }) =>
    suppressDeletion ? [] : fromCluster,
  );
  const kept = new Set([...destinationsOf(binding), ...gracefulEvictionTasks.map(({ fromCluster }) => fromCluster)]);
  const left = works.map(clusterOf).filter((name) => !kept.has(name) && !isSuspendedOn(binding, name) && isReady(name));
  return [...evicted, ...left];
}

/** `mayBeIdle`: the autoscaler can scale it to zero, and so must be able to go on with no copy. */
export function copiesOf(
  target: Scalable,
  binding: Binding | undefined,
  works: readonly Work[],
  mayBeIdle: boolean,
  isReady: (cluster: string) => boolean,
): Placed | ConditionUpdate {
  const { kind, metadata } = target.template;
  const failed = (reason: string, why: string) => ableToScale(false, reason, `${kind} ${metadata.name} ${why}`);
  if (!binding) return failed('FailedGetBinding', 'is held by no propagation policy');
  const { clusters = [], placement = {} } = binding.spec;
  if (clusters.length === 0 && !mayBeIdle) return failed('FailedGetTargetClusters', 'is placed on no cluster');

  const worksByCluster = new Map(works.map((work) => [clusterOf(work), work]));
  const copies = clusters.map(({ name, replicas = 0 }) => {
    const work = worksByCluster.get(name);
    const [manifest = target.template] = work ? manifestsOf(work) : [];
    // A Work's share and its manifest were rendered together, so they differ only by an override.
    const share = isDivisible(binding)
      ? ((work && shareIn(work)) ?? replicas)
      : (countsOf(work).desired ?? replicasOf(target));
    const copy = { ...manifest, status: reportIn(work)?.status };
    return {
      cluster: name,
      share,
      replicas: countsOf(work).desired ?? share,
      current: numberAt(copy, ...target.scale.statusReplicas) ?? 0,
      selector: scaleSelectorOf(copy, target.scale),
    };
  });
  const total = (count: 'share' | 'replicas' | 'current') => sumOf(copies.map((copy) => copy[count]));
  if (total('replicas') === 0 && !mayBeIdle) return failed('FailedGetScale', 'has no replica on any cluster');

  const scheduled = conditionOf(binding, 'Scheduled');
  const isDivided = strategyOf(placement) !== 'Duplicated' && (isDivisible(binding) || replicasOf(target) === 0);
  const overridden = total('replicas') > 0 && total('share') > 0 ? total('replicas') / total('share') : 1;
  return {
    target,
    copies,
    runningReplicas: total('current'),
    podsPerReplica: overridden * (isDivided ? 1 : Math.max(copies.length, 1)),
    placedPods: total('replicas'),
    leaving: leavingIn(binding, works, isReady),
    refusal: scheduled?.status === 'False' ? scheduled.message : undefined,
  };
}
