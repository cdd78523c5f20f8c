// Which revision each of a binding's clusters gets.
import { compareText, own } from '@flotilla/base/json';
import { type Binding, EvictionReason, isDivisible } from '@flotilla/kinds/binding';
import { isUp } from '@flotilla/kinds/cluster';
import { History } from '@flotilla/kinds/rollout-history';
import { clusterOf, SHARE_ANNOTATION, type Work } from '@flotilla/kinds/work';
import { keyOf, type KubeObject, uidOf } from '@flotilla/kube';
import { typeOf } from '@flotilla/kube/kind';
import type { Interpreter } from '@flotilla/rules';
import { isUpAndRunning } from '@flotilla/rules/status';
import type { Effect } from '@flotilla/runtime';
import { put, remove } from '@flotilla/store';
import type { Caches } from '../caches.ts';
import { type RenderSource, REVISION } from '../render/render.ts';
import { digestedOverrides, digestedTemplate, rescaled } from './content.ts';
import { heldRevision, idOf, latestOf, pruned, withLatest, withLatestCompleted } from './history.ts';
import { policyFor } from './policy.ts';
import { advance, COMPLETE } from './progress.ts';
import { eventsOf, statusOf, withRollout } from './report.ts';

export interface Staging {
  /** With its progress. */
  readonly binding: Binding;
  readonly sourceFor: (cluster: string) => RenderSource;
  readonly effects: readonly Effect[];
  readonly againAt: number;
}

const revisionIdOf = (work: Work | undefined) => own(work?.metadata.annotations, REVISION);

/** A copy that was rendered with no replicas is healthy whatever is in it. */
const wasIdle = (binding: Binding, work: Work | undefined) =>
  work !== undefined &&
  isDivisible(binding) &&
  binding.spec.clusters?.some(({ name }) => name === clusterOf(work)) === true &&
  own(work.metadata.annotations, SHARE_ANNOTATION) === undefined;

const vacatedBy = ({ spec, status }: Binding) => [
  ...(spec.gracefulEvictionTasks ?? [])
    .filter(({ reason }) => reason !== EvictionReason.handover)
    .map(({ fromCluster }) => fromCluster),
  ...(status?.displacedFrom ?? []).map(({ cluster }) => cluster),
];

export async function stage(
  caches: Caches,
  interpreter: Interpreter,
  binding: Binding,
  template: KubeObject,
  targets: readonly string[],
  now: number,
): Promise<Staging> {
  const { name, namespace, annotations: steering } = binding.metadata;
  const key = keyOf(binding.metadata);
  const [stored, subject] = [caches.histories.get(key), `${uidOf(binding)} ${uidOf(template)}`];
  const history = stored?.subject === subject ? stored : undefined;
  const policy = policyFor(caches, template, history);
  if (!policy) {
    const effects = stored ? [remove(History, stored)] : [];
    return { binding: withRollout(binding, undefined), sourceFor: () => ({ template }), effects, againAt: Infinity };
  }

  const live = {
    requirements: binding.spec.replicaRequirements,
    overrides: digestedOverrides(caches.overrides.selecting(template)),
    template: await digestedTemplate(interpreter, binding, template, history && latestOf(history)),
  };
  const revisions = history ? await rescaled(interpreter, binding, history) : [];
  const past = withLatest({ undone: history?.undone, revisions }, live, steering, now);
  const latest = latestOf(past);

  const works = new Map(caches.worksByBinding.get(key).map((work) => [clusterOf(work), work]));
  const heldOn = (cluster: string) => heldRevision(past, revisionIdOf(works.get(cluster)));
  const copies = targets.toSorted(compareText).flatMap((target) => {
    const cluster = caches.clusters.get(target);
    const isHealthy = isUp(cluster) && isUpAndRunning(works.get(target)) && !wasIdle(binding, works.get(target));
    return cluster ? { cluster, revision: heldOn(target).number, isHealthy } : [];
  });
  const vacated = vacatedBy(binding).flatMap((one) => caches.clusters.get(one) ?? []);
  const isIdle = isDivisible(binding) && !binding.spec.replicas;
  const before = binding.status?.rollout?.revision === latest.number ? binding.status.rollout : undefined;
  const { progress, againAt } = latest.completed
    ? { progress: COMPLETE, againAt: Infinity }
    : advance(copies, { revision: latest.number, stages: policy.spec.stages, before, steering, vacated, isIdle, now });

  const isComplete = progress.phase === 'Complete';
  const inUse = [...works.values()].map(revisionIdOf);
  const kept = pruned(isComplete ? withLatestCompleted(past) : past, policy.spec.revisionHistoryLimit ?? 0, inUse);
  const rollout = statusOf(policy, kept, progress);
  const metadata = stored?.metadata ?? { namespace, name };
  return {
    binding: withRollout(binding, rollout, heldRevision(kept, undefined).requirements ?? {}),
    sourceFor(cluster) {
      const isSent =
        isComplete || progress.clusters?.some((one) => one.name === cluster && one.revision === latest.number);
      const revision = isSent ? latest : heldOn(cluster);
      return { template: revision.template.value, overrides: revision.overrides.value, revision: idOf(revision) };
    },
    effects: [
      put(History, stored, { ...typeOf(History), metadata, ...kept, subject, replicas: binding.spec.replicas }),
      ...eventsOf(binding, rollout),
    ],
    againAt,
  };
}
