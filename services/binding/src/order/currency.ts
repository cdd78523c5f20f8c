// Whether another binding's Works are what its template now asks for.
import { jsonEqual, own } from '@flotilla/base/json';
import { type Binding, isLeftBehind, originOf } from '@flotilla/kinds/binding';
import { AWAITING_EDIT, contentOf, NOT_PROPAGATED, whyNotPropagated } from '@flotilla/kinds/template';
import { clusterOf, isRenderedFrom, type Work } from '@flotilla/kinds/work';
import { identityOf, isOwnedBy, isTerminating, keyOf, type KubeObject } from '@flotilla/kube';
import type { Caches } from '../caches.ts';
import { revisionOn } from '../releases/revisions.ts';
import { revisionIdOf } from '../rollouts/copies.ts';
import { renderInputsOf } from '../works/inputs.ts';

/** An edit is on its way through the other services for a moment, and no one watch tells of its arrival. */
export const CATCH_UP_INTERVAL_MS = 1000;

/** Whether the detector would take the template as it is, if a policy or a workload asked for it. */
export const mayBeTaken = (template: KubeObject, { exclusions }: Caches): boolean =>
  !isTerminating(template) &&
  !whyNotPropagated(template, exclusions) &&
  [NOT_PROPAGATED, AWAITING_EDIT].every((note) => own(template.metadata.annotations, note) === undefined);

/** Whether its template has an edit, or a deletion, that has yet to reach its snapshot or its history. */
export function isBehind(binding: Binding, caches: Caches): boolean {
  const [live, snapshot] = [
    caches.templates.find(identityOf(binding.spec.resource))?.object,
    caches.templateOf(binding),
  ];
  if (binding.metadata.ownerReferences && originOf(binding) !== 'submitted' && !(live && isOwnedBy(binding, live))) {
    return true;
  }
  const isFollowed = live && !isLeftBehind(binding) && originOf(binding) !== 'released' && mayBeTaken(live, caches);
  if (isFollowed && !jsonEqual(contentOf(live), snapshot)) return true;
  const history = caches.historyOf(binding);
  // A release takes each object's last content, and an edit can bring back one that is kept before that.
  const taken = history?.release ? history.revisions.slice(-1) : history?.revisions;
  return taken?.every(({ template }) => !jsonEqual(template.value, snapshot)) ?? false;
}

export const waitsOn = ({ status }: Binding, cluster: string) =>
  status?.waiting?.filter(({ clusters }) => clusters.includes(cluster)) ?? [];

/** The id of the content that its release has for a cluster: `false` if it has none, and nothing if no release says. */
export function releasedOn(cluster: string, binding: Binding, caches: Caches): string | false | undefined {
  const { key = '', uid, found, isDependency } = caches.historyOf(binding)?.release ?? {};
  const release = caches.releases.get(key);
  if (!uid || found || release?.policyUid !== uid) return undefined;
  return (
    own(revisionOn(release, cluster).objects, keyOf(binding.metadata)) ??
    (isDependency && caches.workOf(binding, cluster) ? undefined : false)
  );
}

/** Whether nothing is left to write to this Work, given how far its rollout has come. */
export function isUpToDate(work: Work, binding: Binding, caches: Caches): boolean {
  const [cluster, template] = [clusterOf(work), caches.templateOf(binding)];
  if (!template || isTerminating(work) || !caches.isOpen(cluster)) return false;
  const released = releasedOn(cluster, binding, caches);
  if (released !== undefined) return revisionIdOf(work) === released;
  if (caches.historyOf(binding)) return waitsOn(binding, cluster).length === 0;
  return isRenderedFrom(renderInputsOf(binding, { template }, caches.workTargetFor(cluster, template), caches), work);
}
