// From a binding to the Works that it should have now.
import { FlotillaError, hasCode } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import {
  awaitsDecision,
  type Binding,
  bindingKindOf,
  clustersKeeping,
  isSuspendedOn,
  originOf,
  partsOn,
} from '@flotilla/kinds/binding';
import { History } from '@flotilla/kinds/rollout-history';
import { AWAIT_EXIT, bindingKeyOf, clusterOf, manifestsOf, STOP_JOB, Work } from '@flotilla/kinds/work';
import { identify, isTerminating, keyOf, type KubeObject, parseKey, withMarks, withoutFinalizer } from '@flotilla/kube';
import type { Interpreter } from '@flotilla/rules';
import type { Effect } from '@flotilla/runtime';
import { absent, type Operation, put, remove } from '@flotilla/store';
import type { Caches } from '../caches.ts';
import { plannedJobOf, withJob } from '../jobs/progress.ts';
import { renderWork, withPartsSent } from '../jobs/render.ts';
import { awaitsStop } from '../jobs/stop.ts';
import { isRenderedFrom, withFingerprint } from '../render/fingerprint.ts';
import { handlingOn, type RenderSource, type WorkTarget } from '../render/render.ts';
import { stage, type Staging } from '../rollouts/index.ts';
import { evictionStateOf, holdsUpReplacement } from './eviction.ts';
import { renderInputsOf } from './inputs.ts';
import { faultOf, recordRendering, type Rendering } from './record.ts';

/** A member that is asked to stop a Job may go down instead. */
const STOP_CHECK_INTERVAL_MS = 5000;

interface Plan {
  readonly effects: readonly Effect[];
  /** Why some cluster's Work could not be rendered. */
  readonly fault?: FlotillaError;
  readonly againAt?: number;
}

interface Inputs {
  readonly caches: Caches;
  readonly interpreter: Interpreter;
  readonly binding: Binding;
  readonly template: KubeObject;
}

const withHandling = (binding: Binding, work: Work): Work => ({
  ...work,
  spec: { ...work.spec, ...handlingOn(binding, clusterOf(work)) },
});

/** The next step for a Work that is no longer wanted. It must know what to do with its copy before it is removed. */
function retire(binding: Binding, work: Work, isHeldBack: boolean): Operation {
  // A dependency's binding loses a workload's preserveResourcesOnDeletion in the very write that drops that workload's clusters.
  const keepsPreserving = originOf(binding) === 'dependency' && work.spec.preserveResourcesOnDeletion;
  const handledWork = keepsPreserving ? work : withHandling(binding, work);
  const isPurged = evictionStateOf(binding, clusterOf(work)) === 'purged';
  const draftWork = isPurged ? withMarks(handledWork, { annotations: { [AWAIT_EXIT]: 'true' } }) : handledWork;
  const instructionsIn = ({ spec, metadata }: Work) =>
    [spec.preserveResourcesOnDeletion, own(metadata.annotations, AWAIT_EXIT)].join();
  return instructionsIn(draftWork) === instructionsIn(work) && !isHeldBack
    ? remove(Work, work)
    : put(Work, work, draftWork);
}

const faultIn = (error: unknown): FlotillaError => {
  if (!hasCode(error, 'Invalid')) throw error;
  return error;
};

async function renderUnlessCurrent({ caches, interpreter, binding }: Inputs, source: RenderSource, target: WorkTarget) {
  const [inputs, { storedWork }] = [renderInputsOf(binding, source, target, caches), target];
  if (isRenderedFrom(inputs, storedWork)) return storedWork;
  const work = await renderWork(interpreter, binding, source, target);
  if (work) caches.countRendered();
  return work && withFingerprint(work, storedWork, inputs);
}

/** `source` is a fault if there is nothing to render from. */
async function renderOn(inputs: Inputs, cluster: string, source: RenderSource | FlotillaError): Promise<Rendering[]> {
  const { caches, binding, template } = inputs;
  const isFault = source instanceof FlotillaError;
  const target = isFault
    ? caches.workTargetFor(cluster, template)
    : caches.workTargetFor(cluster, source.template, source.overrides);
  const { storedWork } = target;
  if (storedWork && isTerminating(storedWork)) return [{ cluster }];
  // Another binding delivers this object there.
  if (storedWork && bindingKeyOf(storedWork) !== keyOf(binding.metadata)) return [];
  const work = isFault ? source : await renderUnlessCurrent(inputs, source, target).catch(faultIn);
  if (!work) return [];
  // After a fault the manifest stays as it was, but a suspension must still reach it.
  return [
    work instanceof FlotillaError
      ? { cluster, storedWork, work: storedWork && withHandling(binding, storedWork), fault: work }
      : { cluster, storedWork, work },
  ];
}

/** `stored` is the binding as it was read. */
async function planDelivery(inputs: Inputs, stored: Binding, works: readonly Work[], now: number): Promise<Plan> {
  const { caches, interpreter, binding, template } = inputs;
  const [targets, job] = [caches.servedOn(binding), binding.status?.job];
  const wanted = [...targets, ...(clustersKeeping(job) ?? []).filter(caches.isOpen)];
  const carriesTemplate = (work: Work) =>
    manifestsOf(work).some((manifest) => identify(manifest) === identify(template));
  const unwantedWorks = works.filter((work) => !carriesTemplate(work) || !wanted.includes(clusterOf(work)));
  const blockingWorks = unwantedWorks.filter((work) => holdsUpReplacement(binding, clusterOf(work)));
  const stopping = unwantedWorks.filter((work) => awaitsStop(binding, work, caches));
  const letGo = (work: Work, isHeldBack: boolean) =>
    stopping.includes(work) && !isHeldBack
      ? put(Work, work, withMarks(work, { annotations: { [STOP_JOB]: 'true' } }))
      : retire(binding, work, isHeldBack);
  const stopCheckAt = stopping.length > 0 ? now + STOP_CHECK_INTERVAL_MS : Infinity;
  if (blockingWorks.length > 0) {
    return {
      effects: [
        put(bindingKindOf(binding.metadata), stored, withJob(stored, job)),
        ...blockingWorks.map((work) => letGo(work, isSuspendedOn(binding, clusterOf(work)))),
      ],
      againAt: stopCheckAt,
    };
  }

  const running = targets.filter((cluster) => !job || partsOn(job, cluster).length > 0);
  const staged = await stage(caches, interpreter, binding, template, running, now).catch(faultIn);
  const staging: Partial<Staging> = staged instanceof FlotillaError ? {} : staged;
  const sourceFor = (cluster: string) => (staged instanceof FlotillaError ? staged : staged.sourceFor(cluster));
  const renderings = (await Promise.all(targets.map((one) => renderOn(inputs, one, sourceFor(one))))).flat();
  // A move whose new copy cannot be made must not take the old one away.
  const lacksACopy = renderings.some(({ work }) => !work);
  const isHeldBack = (work: Work) =>
    carriesTemplate(work) &&
    (lacksACopy || isSuspendedOn(binding, clusterOf(work)) || evictionStateOf(binding, clusterOf(work)) === 'kept');
  const sent =
    job &&
    withPartsSent(
      job,
      renderings.flatMap(({ work }) => work ?? []),
    );
  return {
    effects: [
      ...recordRendering(stored, withJob(staging.binding ?? binding, sent), renderings, now),
      ...(staging.effects ?? []),
      ...unwantedWorks.map((work) => letGo(work, isHeldBack(work))),
    ],
    fault: faultOf(renderings),
    againAt: Math.min(staging.againAt ?? Infinity, stopCheckAt),
  };
}

export async function planWorks(key: string, caches: Caches, interpreter: Interpreter, now: number): Promise<Plan> {
  const name = parseKey(key);
  const [kind, binding, works] = [bindingKindOf(name), caches.bindings.get(key), caches.worksByBinding.get(key)];
  if (!binding) {
    const history = caches.histories.get(key);
    const removals = [...works.map((work) => remove(Work, work)), ...(history ? [remove(History, history)] : [])];
    return { effects: [...removals, absent(kind, name)] };
  }
  const retireAll = () => works.map((work) => retire(binding, work, false));
  if (isTerminating(binding)) {
    const steps = retireAll();
    const isDone = steps.every(({ type }) => type === 'remove');
    return { effects: isDone ? [...steps, put(kind, binding, withoutFinalizer(binding, kind.finalizer))] : steps };
  }
  // Rendering now would send the new template with the old shares.
  if (awaitsDecision(binding)) return { effects: [] };
  const template = caches.templateOf(binding);
  if (template) {
    const planned = withJob(binding, plannedJobOf(binding, template, caches, now));
    return planDelivery({ caches, interpreter, binding: planned, template }, binding, works, now);
  }
  return { effects: [...recordRendering(binding, binding, [], now), ...retireAll()] };
}
