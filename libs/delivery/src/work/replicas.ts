// Replicas that are the member's to set: an autoscaler there has the copy, or the template says so.
import { isObject, jsonEqual, valueAt, withValueAt } from '@flotilla/base/json';
import { retainsReplicas } from '@flotilla/kinds/template';
import { keyOf, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { FieldOwners } from '../ownership/field-owners.ts';
import type { Delivery } from './target.ts';

/** A manifest with the replicas that its copy has. */
interface Scaled {
  readonly manifest: KubeObject;
  readonly replicas: number;
}

function pathIn(fields: unknown): string[] {
  const [step, inner] = Object.entries(isObject(fields) ? fields : {}).find(([key]) => key.startsWith('f:')) ?? [];
  return step ? [step.slice(2), ...pathIn(inner)] : [];
}

/** Autoscalers write through the scale subresource, so their record shows where any kind keeps its count. */
function replicasPathOf({ metadata }: KubeObject): string[] {
  const scaled = metadata.managedFields?.find(({ subresource }) => subresource === 'scale');
  return scaled ? pathIn(scaled.fieldsV1) : ['spec', 'replicas'];
}

async function isAutoscaled({ member, cluster, work, deadline }: Delivery, live: KubeObject): Promise<boolean> {
  const { apiVersion } = builtIn.HorizontalPodAutoscaler;
  const isServed = cluster.status?.apiEnablements?.some(({ groupVersion }) => groupVersion === apiVersion);
  return isServed === true && member.autoscalers.isScaling(live, keyOf(work.metadata), deadline.signal);
}

/** For a kind that keeps its count in a place that only its rules know. */
async function revised({ interpreter }: Delivery, desired: KubeObject, live: KubeObject) {
  const [ours, theirs] = await Promise.all([interpreter.InterpretReplica(desired), interpreter.InterpretReplica(live)]);
  const { replicas } = theirs;
  if (ours.replicas === replicas) return undefined;
  return { manifest: await interpreter.ReviseReplica(desired, replicas), replicas };
}

/** Nothing if the copy's replicas are the same, or are ours to set. */
export async function withMembersReplicas(
  delivery: Delivery,
  desired: KubeObject,
  live: KubeObject,
): Promise<Scaled | undefined> {
  const path = replicasPathOf(live);
  const [ours, theirs] = [valueAt(desired, ...path), valueAt(live, ...path)];
  if (typeof theirs !== 'number') return retainsReplicas(desired) ? revised(delivery, desired, live) : undefined;
  if (jsonEqual(ours, theirs)) return undefined;
  const scaled = { manifest: withValueAt(desired, path, theirs), replicas: theirs };
  if (retainsReplicas(desired)) return scaled;
  // A HorizontalPodAutoscaler stands still at zero. So zero is for us to set and to undo, unless it is a controller's.
  const { owner } = path.reduce((owners, name) => owners.field(name), FieldOwners.of(live));
  const isStopped = ours === 0 || (theirs === 0 && owner?.role !== 'controller');
  return !isStopped && (await isAutoscaled(delivery, live)) ? scaled : undefined;
}
