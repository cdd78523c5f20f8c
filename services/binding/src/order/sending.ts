// What a change to one cluster's copy has to wait for.
import { timestamp } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import {
  awaitsDecision,
  type Binding,
  isEditRefused,
  isLasting,
  isLeftBehind,
  isSuspendedOn,
  type Wait,
} from '@flotilla/kinds/binding';
import { isUp } from '@flotilla/kinds/cluster';
import { importedServiceOf } from '@flotilla/kinds/service-import';
import type { Work } from '@flotilla/kinds/work';
import {
  conditionOf,
  generationOf,
  identityOf,
  isTerminating,
  type KubeObject,
  type ObjectReference,
  uidOf,
} from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { isJob, isUpAndRunning } from '@flotilla/rules/status';
import type { Caches } from '../caches.ts';
import { jobOutcomeOn } from '../jobs/progress.ts';
import type { RenderSource } from '../render/render.ts';
import { clustersFor } from '../rollouts/retention.ts';
import { renderFaultOf } from '../works/record.ts';
import { CATCH_UP_INTERVAL_MS, isBehind, isUpToDate, mayBeTaken, releasedOn, waitsOn } from './currency.ts';
import { checkForCycle, impliedPrerequisites, namedDependencies, statedPrerequisites } from './prerequisites.ts';
import type { ClusterWait } from './wait.ts';

type Cause = Wait['cause'];

/** A manifest that is about to be sent. */
export interface Sending {
  readonly caches: Caches;
  readonly binding: Binding;
  readonly cluster: string;
  readonly manifest: KubeObject;
  readonly source: RenderSource;
  /** The cluster has no copy yet. */
  readonly isNew: boolean;
}

const wasTried = (work: Work) => conditionOf(work, 'Applied')?.observedGeneration === generationOf(work);

/** The detector goes by the template, and so knows nothing of a name that an override or a variable gives. */
function isSentAlong(object: ObjectReference, { caches, binding }: Sending): boolean {
  const template = binding.spec.propagateDeps ? caches.templateOf(binding) : undefined;
  if (!template || caches.customRulesFor(template).length > 0) return false;
  return namedDependencies(template).some((one) => identityOf(one) === identityOf(object));
}

/** An object that a member refuses, or already has, holds nothing up. Neither does one that is not meant for the cluster. */
function isOnItsWay(object: ObjectReference, sending: Sending): boolean {
  const { caches, cluster, isNew } = sending;
  const [binding, template] = [caches.bindingOf(object), caches.templates.find(identityOf(object))?.object];
  const isDue = isSentAlong(object, sending) && template !== undefined && mayBeTaken(template, caches);
  // A binding that is being deleted must go before the next can be made, and may be waiting for this very change.
  if (!binding) return isDue && !caches.bindingsByTemplate.has(identityOf(object));
  if (isSuspendedOn(binding, cluster) || renderFaultOf(binding) || !caches.templateOf(binding)) return false;
  if (isBehind(binding, caches) || awaitsDecision(binding)) return true;
  if (!clustersFor(binding, caches).includes(cluster)) return isDue && !isLeftBehind(binding);
  if (
    releasedOn(cluster, binding, caches) === false ||
    (isNew && waitsOn(binding, cluster).some(({ cause }) => cause === 'WindowClosed'))
  ) {
    return false;
  }
  const work = caches.workOf(binding, cluster);
  return work ? !(isUpToDate(work, binding, caches) && wasTried(work)) : !caches.workCarrying(cluster, object);
}

function isHeldBackOn(cluster: string, { status }: Binding): boolean {
  const { revision, clusters } = status?.rollout ?? {};
  return clusters?.some((one) => one.name === cluster && one.revision !== revision) ?? false;
}

/** An object that is not placed on the cluster must be ready wherever it is placed. */
function whyNotReady(
  object: ObjectReference,
  { caches, cluster, source }: Sending,
  isRepeat: boolean,
): Cause | undefined {
  const binding = caches.bindingOf(object);
  const template = binding && caches.templateOf(binding);
  if (!template) return caches.templates.find(identityOf(object)) ? 'NotPropagated' : 'NotFound';
  // What has already run needs only what is running, and not an edit that a quota holds back.
  const lacksAnEdit = isBehind(binding, caches) && !(isRepeat && isEditRefused(binding));
  if (lacksAnEdit || awaitsDecision(binding)) return 'NotDelivered';
  const placed = clustersFor(binding, caches);
  const clusters = placed.includes(cluster) ? [cluster] : placed;
  if (clusters.some((one) => releasedOn(one, binding, caches) === false)) return 'HeldBack';
  if (isJob(template)) {
    const outcome = binding.status?.job?.templateUid === uidOf(template) ? jobOutcomeOn(binding, cluster) : undefined;
    if (outcome) return outcome === 'Failed' ? 'Failed' : undefined;
    return clusters.length === 0 ? 'NotPropagated' : caches.takesJobsAsComplete ? undefined : 'NotComplete';
  }
  if (clusters.length === 0) return 'NotPropagated';
  const works = clusters.map((one) => caches.workOf(binding, one));
  const isHeldBack =
    !isRepeat &&
    !(source.revision && binding.status?.rollout?.together) &&
    clusters.some((one) => isHeldBackOn(one, binding));
  if (isHeldBack || !works.every((work) => work && isUpToDate(work, binding, caches) && wasTried(work))) {
    return 'NotDelivered';
  }
  return works.every(isUpAndRunning) ? undefined : 'NotHealthy';
}

function statedWaits(sending: Sending): ClusterWait[] {
  const { caches, binding, cluster, manifest, source, isNew } = sending;
  const catalog = caches.templates.catalog();
  const stated = statedPrerequisites(manifest, catalog);
  if (stated.length === 0) return [];
  checkForCycle(manifest, catalog, (identity) => caches.templates.find(identity)?.object);
  const hasRun = binding.status?.aggregatedStatus !== undefined || binding.spec.gracefulEvictionTasks !== undefined;
  const isMove = isNew && hasRun && waitsOn(binding, cluster).length === 0 && !binding.status?.rollout?.together;
  const isRepeat = source.isRepeat === true || isMove;
  return stated.flatMap((object) => {
    const cause = whyNotReady(object, sending, isRepeat);
    // What has already run must be able to run again.
    return cause && !(isRepeat && isLasting(cause)) ? { cause, object } : [];
  });
}

const notDelivered = (object: ObjectReference): ClusterWait => ({ cause: 'NotDelivered', object });
const isLeaving = (work: Work | undefined) => work !== undefined && isTerminating(work);

function impliedWaits(sending: Sending): ClusterWait[] {
  const { caches, cluster, manifest, isNew } = sending;
  const awaited = impliedPrerequisites(manifest, caches.templates.catalog()).filter((one) => isOnItsWay(one, sending));
  // Nothing reaches it anyway, and a new copy's pods wait for their configuration by themselves, unless an old one is there.
  if (isNew && !isUp(caches.clusters.get(cluster))) {
    return awaited.filter((object) => isLeaving(caches.workCarrying(cluster, object))).map(notDelivered);
  }
  const namespace = { ...typeOf(builtIn.Namespace), name: manifest.metadata.namespace ?? '' };
  const work = isNew ? caches.workCarrying(cluster, namespace) : undefined;
  const awaitsNamespace = work && !conditionOf(work, 'Applied') && !isTerminating(work);
  return [...(awaitsNamespace ? [namespace] : []), ...awaited].map(notDelivered);
}

/** It throws `Invalid` if the user's order cannot be kept. A rollout sees to the windows of what it stages. */
export function waitsFor(sending: Sending, now: number): ClusterWait[] {
  const { caches, cluster, source, isNew } = sending;
  const needsNoWindow = isNew || source.revision !== undefined || importedServiceOf(source.template) !== undefined;
  const opensAt = needsNoWindow ? undefined : caches.closedUntil(cluster, now);
  if (opensAt) return [{ cause: 'WindowClosed', until: timestamp(opensAt), againAt: opensAt }];
  const stated = statedWaits(sending);
  const isStated = ({ object }: ClusterWait) => stated.some((one) => jsonEqual(one.object, object));
  return [...stated, ...impliedWaits(sending).filter((one) => !isStated(one))].map((wait) => {
    const binding = wait.object && caches.bindingOf(wait.object);
    return binding && isBehind(binding, caches) ? { ...wait, againAt: now + CATCH_UP_INTERVAL_MS } : wait;
  });
}
