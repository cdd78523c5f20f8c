// Deletion goes the other way: a copy outlasts those on its cluster that need it, if they are going or changing too.
import { type Binding, isSuspendedOn } from '@flotilla/kinds/binding';
import { isUp } from '@flotilla/kinds/cluster';
import { bindingKeyOf, clusterOf, manifestsOf, type Work } from '@flotilla/kinds/work';
import {
  groupKindOf,
  identify,
  identityOf,
  isTerminating,
  type KubeObject,
  type ObjectReference,
  referenceTo,
} from '@flotilla/kube';
import { builtIn, type Definition, groupKindDefinedBy } from '@flotilla/kube/built-in';
import { isUpAndRunning } from '@flotilla/rules/status';
import type { Caches } from '../caches.ts';
import { clustersFor, usersOf } from '../rollouts/retention.ts';
import { evictionStateOf } from '../works/eviction.ts';
import { renderFaultOf } from '../works/record.ts';
import { isBehind, isUpToDate, releasedOn } from './currency.ts';
import { prerequisitesOf } from './prerequisites.ts';
import type { ClusterWait } from './wait.ts';

/** `kubectl delete -f` goes down a file, so a workload's deletion can come a moment after that of its configuration. */
const SAME_DELETE_MS = 2000;

function usersOn(cluster: string, manifest: KubeObject, caches: Caches): Work[] {
  const { namespace = '', name } = manifest.metadata;
  const isDefinition = groupKindOf(manifest) === groupKindOf(builtIn.CustomResourceDefinition);
  const keys = [`${namespace}/${name}`, ...(isDefinition ? [groupKindDefinedBy(manifest as Definition)] : [])];
  return [...new Set(keys.flatMap((key) => caches.worksByNeed.get(`${cluster} ${key}`)))];
}

function stateOf(work: Work, caches: Caches): 'leaving' | 'evicted' | 'changing' | 'staying' {
  const [cluster, binding] = [clusterOf(work), caches.bindings.get(bindingKeyOf(work) ?? '')];
  if (isTerminating(work) || (binding && isTerminating(binding))) return 'leaving';
  if (!binding || isSuspendedOn(binding, cluster) || renderFaultOf(binding)) return 'staying';
  if (evictionStateOf(binding, cluster) === 'kept') return 'evicted';
  if (!clustersFor(binding, caches).includes(cluster) || releasedOn(cluster, binding, caches) === false) {
    return 'leaving';
  }
  return isBehind(binding, caches) || !isUpToDate(work, binding, caches) ? 'changing' : 'staying';
}

/** A staged workload that has been sent a revision without it, and whose old pods may still be running. */
const formerUserOn = (cluster: string, binding: Binding, caches: Caches): Binding | undefined =>
  usersOf(binding, caches).find((user) => {
    const work = caches.workOf(user.binding, cluster);
    return work !== undefined && !isUpAndRunning(work);
  })?.binding;

/** At most one wait, however many copies need it. A cluster that is down holds up no binding's deletion. */
export function removalWaitsFor(work: Work, binding: Binding, caches: Caches, now: number): ClusterWait[] {
  const [cluster, [manifest]] = [clusterOf(work), manifestsOf(work)];
  const mayWait = caches.isOpen(cluster) && (!isTerminating(binding) || isUp(caches.clusters.get(cluster)));
  if (!manifest || isTerminating(work) || !mayWait) return [];
  const isIt = (object: ObjectReference) => identityOf(object) === identify(manifest);
  const graceEndsAt = Date.parse(binding.metadata.deletionTimestamp ?? '') + SAME_DELETE_MS;
  for (const user of usersOn(cluster, manifest, caches)) {
    const [needing = manifest] = manifestsOf(user);
    const { stated, implied } = prerequisitesOf(needing, caches.templates.catalog());
    if (![...stated, ...implied].some(isIt)) continue;
    const [wait, state] = [{ cause: 'StillNeeded', object: referenceTo(needing) } as const, stateOf(user, caches)];
    if (state === 'leaving') return [wait];
    // Its replacement may be waiting for a deleted object to be made again, which first takes this binding to go.
    if (state === 'evicted' && !isTerminating(binding)) return [wait];
    // One that only comes after it may be waiting for it to be made again.
    if (state === 'changing' && implied.some(isIt)) return [wait];
    if (now < graceEndsAt) return [{ ...wait, againAt: graceEndsAt }];
  }
  const former = isTerminating(binding) ? undefined : formerUserOn(cluster, binding, caches);
  if (!former) return [];
  const { apiVersion, kind, namespace, name } = former.spec.resource;
  return [{ cause: 'StillNeeded', object: { apiVersion, kind, namespace, name } }];
}
