// Taking a copy off its member.
import { ignoring } from '@flotilla/base';
import { listAt } from '@flotilla/base/json';
import { isTerminating } from '@flotilla/kube';
import { pathOf } from '@flotilla/kube-client';
import { builtIn } from '@flotilla/kube/built-in';
import { podSelectorOf } from '@flotilla/rules/pods';
import { UNFINISHED_PODS } from '../cluster/capacity.ts';
import { disowningPatch, isOursToRemove } from './copy.ts';
import { isNamespace, patch, readLive, remove, type WorkManifest } from './target.ts';

/** Deletes the copy, or hands it over to the member. It leaves alone anything that is not ours. */
export async function withdraw(item: WorkManifest): Promise<void> {
  const { manifest, work, controlPlane, cluster } = item;
  const live = await readLive(item);
  if (!live || !isOursToRemove(live, manifest, work, controlPlane)) return;
  // Deleting a namespace would take the leaving member's own objects with it, and those that were to be preserved.
  const isKept = work.spec.preserveResourcesOnDeletion === true || (isNamespace(manifest) && isTerminating(cluster));
  const request = isKept ? patch(item, disowningPatch(live)) : remove(item, live);
  await request.catch(ignoring('NotFound'));
}

/** Whether anything of a withdrawn copy may still run: the object, held by a finalizer, or its pods. */
export async function lingers(item: WorkManifest): Promise<boolean> {
  const { member, manifest, work, controlPlane, deadline } = item;
  const live = await readLive(item);
  if (live) return isOursToRemove(live, manifest, work, controlPlane);
  const labels = Object.entries(podSelectorOf(manifest) ?? {});
  if (labels.length === 0 || !member.covers(manifest)) return false;
  const labelSelector = labels.map((pair) => pair.join('=')).join();
  const query = new URLSearchParams({ labelSelector, fieldSelector: UNFINISHED_PODS }).toString();
  const path = pathOf(builtIn.Pod, { namespace: manifest.metadata.namespace });
  return (
    listAt(await member.client.request('GET', `${path}?${query}`, { signal: deadline.signal }), 'items').length > 0
  );
}
