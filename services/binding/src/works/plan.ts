// From a binding to the Works that it should have now.
import { FlotillaError } from '@flotilla/base';
import {
  awaitsDecision,
  awaitsSnapshot,
  type Binding,
  bindingKindOf,
  clustersKeeping,
  isLeftBehind,
  isSuspendedOn,
  partsOn,
  retained,
} from '@flotilla/kinds/binding';
import { historyKindOf } from '@flotilla/kinds/rollout-history';
import { clusterOf, isToStop, manifestsOf, STOP_JOB, Work } from '@flotilla/kinds/work';
import { identify, isTerminating, parseKey, withMarks, withoutFinalizer } from '@flotilla/kube';
import type { Interpreter } from '@flotilla/rules';
import type { Effect } from '@flotilla/runtime';
import { absent, put, remove } from '@flotilla/store';
import type { Caches } from '../caches.ts';
import { plannedJobOf, withJob } from '../jobs/progress.ts';
import { withPartsSent } from '../jobs/render.ts';
import { awaitsStop } from '../jobs/stop.ts';
import { removalWaitsFor } from '../order/removal.ts';
import { removeGates } from '../rollouts/gates.ts';
import { stage, type Staging } from '../rollouts/index.ts';
import { clustersFor, usersOf } from '../rollouts/retention.ts';
import { evictedOnTheWay, evictionStateOf, holdsUpReplacement } from './eviction.ts';
import { faultOf, nextLookAt, recordRendering, withWaits } from './record.ts';
import { faultIn, type Inputs, renderOn } from './rendering.ts';
import { retire } from './retire.ts';

/** A member that is asked to stop a Job may go down instead. */
const STOP_CHECK_INTERVAL_MS = 5000;

interface Plan {
  readonly effects: readonly Effect[];
  /** Why some cluster's Work could not be rendered. */
  readonly fault?: FlotillaError;
  readonly againAt?: number;
}

/** `stored` is the binding as it was read. */
async function planDelivery(inputs: Inputs, stored: Binding, works: readonly Work[]): Promise<Plan> {
  const { caches, binding, template, now } = inputs;
  const [kind, job] = [bindingKindOf(binding.metadata), binding.status?.job];
  const keeping = (clustersKeeping(job) ?? []).filter(caches.isOpen);
  // A stop is not called off, since the copy may have gone already. The cluster gets what is left once the Work has gone too.
  const leaving = works.filter((work) => isToStop(work) && !keeping.includes(clusterOf(work))).map(clusterOf);
  const targets = [
    ...new Set([...clustersFor(binding, caches), ...evictedOnTheWay(binding, works).filter(caches.isOpen)]),
  ].filter((cluster) => !leaving.includes(cluster));
  const carriesTemplate = (work: Work) =>
    manifestsOf(work).some((manifest) => identify(manifest) === identify(template));
  const outside = (clusters: readonly string[]) =>
    works.filter((work) => !carriesTemplate(work) || !clusters.includes(clusterOf(work)));
  const misplaced = outside([...targets, ...keeping]);
  const blockingWorks = misplaced.filter((work) => holdsUpReplacement(binding, clusterOf(work)));
  const stopping = misplaced.filter((work) => awaitsStop(binding, work, caches));
  const letGo = (work: Work, isHeldBack: boolean) =>
    stopping.includes(work) && !isHeldBack
      ? put(Work, work, withMarks(work, { annotations: { [STOP_JOB]: 'true' } }))
      : retire(binding, work, isHeldBack);
  const stopCheckAt = stopping.length > 0 ? now + STOP_CHECK_INTERVAL_MS : Infinity;
  if (blockingWorks.length > 0) {
    return {
      effects: [
        put(kind, stored, withJob(stored, job)),
        ...blockingWorks.map((work) => letGo(work, isSuspendedOn(binding, clusterOf(work)))),
      ],
      againAt: stopCheckAt,
    };
  }

  const running = targets.filter((cluster) => !job || partsOn(job, cluster).length > 0);
  const staged = await stage(inputs, running, now).catch(faultIn);
  const staging: Partial<Staging> = staged instanceof FlotillaError ? {} : staged;
  const isRetained =
    staged instanceof FlotillaError || staged.isInRelease === true || usersOf(binding, caches).length > 0;
  if (isLeftBehind(binding) && !isRetained) return { effects: [remove(kind, stored)] };

  const sources = targets.flatMap((cluster) => {
    const source = staged instanceof FlotillaError ? staged : staged.sourceFor(cluster);
    return source ? { cluster, source } : [];
  });
  const renderings = (
    await Promise.all(sources.map(({ cluster, source }) => renderOn(inputs, cluster, source)))
  ).flat();
  // A move whose new copy cannot be made must not take the old one away.
  const lacksACopy = renderings.some(({ work }) => !work);
  const isHeldBack = (work: Work) =>
    carriesTemplate(work) &&
    (lacksACopy || isSuspendedOn(binding, clusterOf(work)) || evictionStateOf(binding, clusterOf(work)) === 'kept');
  // What a Job has done is recorded in its copy, so only the Job's own deletion takes that away.
  const unwanted = job ? misplaced : outside(sources.map(({ cluster }) => cluster));
  const removals = unwanted.map((work) => ({
    work,
    cluster: clusterOf(work),
    waits: isHeldBack(work) ? [] : removalWaitsFor(work, binding, caches, now),
  }));
  const sent =
    job &&
    withPartsSent(
      job,
      renderings.flatMap(({ work }) => work ?? []),
    );
  const draft = staging.binding ? retained(staging.binding, isRetained) : binding;
  return {
    effects: [
      ...recordRendering(stored, withWaits(withJob(draft, sent), [...renderings, ...removals]), renderings, now),
      ...(staging.effects ?? []),
      ...removals.map(({ work, waits }) => letGo(work, isHeldBack(work) || waits.length > 0)),
    ],
    fault: faultOf(renderings),
    againAt: Math.min(staging.againAt ?? Infinity, stopCheckAt, nextLookAt([...renderings, ...removals])),
  };
}

function planDeletion(binding: Binding, works: readonly Work[], caches: Caches, now: number): Plan {
  const kind = bindingKindOf(binding.metadata);
  const removals = works.map((work) => ({
    work,
    cluster: clusterOf(work),
    waits: removalWaitsFor(work, binding, caches, now),
  }));
  const steps = removals.map(({ work, waits }) => retire(binding, work, waits.length > 0));
  const isDone = steps.every(({ type }) => type === 'remove');
  const draft = isDone ? withoutFinalizer(binding, kind.finalizer) : withWaits(binding, removals);
  return { effects: [...steps, put(kind, binding, draft)], againAt: nextLookAt(removals) };
}

export async function planWorks(key: string, caches: Caches, interpreter: Interpreter, now: number): Promise<Plan> {
  const name = parseKey(key);
  const [kind, binding, works] = [bindingKindOf(name), caches.bindings.get(key), caches.worksByBinding.get(key)];
  if (!binding) {
    const history = caches.histories.get(key);
    const staged = history
      ? [remove(historyKindOf(name), history), ...removeGates('binding', key, undefined, caches)]
      : [];
    return { effects: [...works.map((work) => remove(Work, work)), ...staged, absent(kind, name)] };
  }
  if (isTerminating(binding)) return planDeletion(binding, works, caches, now);
  // Rendering now would send the new template with the old shares, or the old template with the new ones.
  if (awaitsDecision(binding) || awaitsSnapshot(binding)) return { effects: [] };
  const template = caches.templateOf(binding);
  if (template) {
    const planned = withJob(binding, plannedJobOf(binding, template, caches, now));
    return planDelivery({ caches, interpreter, binding: planned, template, now }, binding, works);
  }
  return {
    effects: [
      ...recordRendering(binding, withWaits(binding, []), [], now),
      ...works.map((work) => retire(binding, work, false)),
    ],
  };
}
