// The pods that a workload would have.
import { digestOf, fnv1a, timestamp } from '@flotilla/base';
import { type JsonObject, listAt, numberAt, objectAt, stringAt } from '@flotilla/base/json';
import { controllerReference, isTerminating, type KubeObject, type StringMap, uidOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { crashesOf, faultOf, faultOfContainer, lackOfRoom, RUN_MS } from './faults.ts';

const MAX_PODS_PER_WORKLOAD = 250;

/** When its pod template was last written, as far as its managers say. */
export function startOf({ metadata }: KubeObject): number {
  const edits = metadata.managedFields?.filter(({ fieldsV1 }) => objectAt(fieldsV1, 'f:spec', 'f:template')) ?? [];
  const times = [metadata.creationTimestamp, ...edits.map(({ time }) => time)];
  return Math.max(...times.map((time) => Date.parse(time ?? '') || 0));
}

/** What makes its pods: a Deployment's ReplicaSet, or else the workload itself. */
export function ownerOfPods(workload: KubeObject): KubeObject {
  if (workload.kind !== builtIn.Deployment.kind) return workload;
  const { namespace, name } = workload.metadata;
  const hash = digestOf(objectAt(workload, 'spec', 'template') ?? {}).slice(0, 10);
  const metadata = { namespace, name: `${name}-${hash}`, uid: digestOf([uidOf(workload), hash]) };
  return { ...typeOf(builtIn.ReplicaSet), metadata };
}

function containerStatus(container: unknown, pod: string, since: number, now: number): JsonObject {
  const [name, image] = [stringAt(container, 'name') ?? '', stringAt(container, 'image') ?? ''];
  const waiting = { name, image, imageID: '', ready: false, restartCount: 0 };
  const fault = faultOfContainer(container);
  if (fault === 'ImagePullBackOff') {
    return { ...waiting, state: { waiting: { reason: fault, message: `Back-off pulling image "${image}"` } } };
  }
  if (fault !== 'CrashLoopBackOff') {
    return { ...waiting, ready: true, state: { running: { startedAt: timestamp(since) } } };
  }
  const { restarts, startedAt, backoffSeconds } = crashesOf(since, now);
  const message = `back-off ${backoffSeconds}s restarting failed container=${name} pod=${pod}`;
  const lastRun = { startedAt: timestamp(startedAt), finishedAt: timestamp(startedAt + RUN_MS) };
  return {
    ...waiting,
    restartCount: restarts,
    state: { waiting: { reason: fault, message } },
    lastState: { terminated: { exitCode: 1, reason: 'Error', ...lastRun } },
  };
}

function statusOf(workload: KubeObject, pod: string, nodes: number, now: number): JsonObject {
  const [since, fault] = [startOf(workload), faultOf(workload)];
  const lastTransitionTime = timestamp(since);
  if (fault === 'Unschedulable') {
    const unscheduled = { type: 'PodScheduled', status: 'False', reason: fault, message: lackOfRoom(nodes) };
    return { phase: 'Pending', conditions: [{ ...unscheduled, lastTransitionTime }] };
  }
  return {
    phase: fault === 'ImagePullBackOff' ? 'Pending' : 'Running',
    startTime: lastTransitionTime,
    conditions: [
      { type: 'PodScheduled', status: 'True', lastTransitionTime },
      { type: 'Ready', status: fault ? 'False' : 'True', lastTransitionTime },
    ],
    containerStatuses: listAt(workload, 'spec', 'template', 'spec', 'containers').map((container) =>
      containerStatus(container, pod, since, now),
    ),
  };
}

export function podsOf(workload: KubeObject, nodes: readonly string[], now: number): KubeObject[] {
  const [template, owner, fault] = [objectAt(workload, 'spec', 'template'), ownerOfPods(workload), faultOf(workload)];
  if (isTerminating(workload) || fault === 'FailedCreate') return [];
  const length = Math.min(numberAt(workload, 'spec', 'replicas') ?? 0, MAX_PODS_PER_WORKLOAD);
  return Array.from({ length }, (_, index) => {
    const uid = digestOf([uidOf(owner), index]);
    const name = `${owner.metadata.name}-${owner === workload ? index : uid.slice(0, 5)}`;
    const nodeName = fault === 'Unschedulable' ? undefined : nodes[(fnv1a(owner.metadata.name) + index) % nodes.length];
    return {
      ...typeOf(builtIn.Pod),
      metadata: {
        namespace: workload.metadata.namespace,
        name,
        uid,
        creationTimestamp: timestamp(startOf(workload)),
        labels: objectAt(template, 'metadata', 'labels') as StringMap | undefined,
        ownerReferences: [controllerReference(owner)],
      },
      spec: { ...objectAt(template, 'spec'), nodeName },
      status: statusOf(workload, name, nodes.length, now),
    };
  });
}
