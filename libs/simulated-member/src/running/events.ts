// What the scheduler, the kubelet and a workload's controller would have recorded.
import { digestOf, timestamp } from '@flotilla/base';
import { listAt, numberAt, stringAt } from '@flotilla/base/json';
import { keyOf, type KubeObject, referenceTo, uidOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { faultOf, FORBIDDEN_BECAUSE } from './faults.ts';
import { ownerOfPods, startOf } from './pods.ts';

type Remark = readonly [type: 'Normal' | 'Warning', reason: string, message: string, count?: number, last?: string];

const eventAbout =
  (object: KubeObject, first: string | undefined) =>
  ([type, reason, message, count = 1, last = first]: Remark): KubeObject => ({
    ...typeOf(builtIn.Event),
    metadata: {
      namespace: object.metadata.namespace,
      name: `${object.metadata.name}.${digestOf([reason, message]).slice(0, 12)}`,
      creationTimestamp: first,
    },
    involvedObject: { ...referenceTo(object), uid: uidOf(object) },
    type,
    reason,
    message,
    count,
    firstTimestamp: first,
    lastTimestamp: last,
  });

function remarksOn(status: unknown): Remark[] {
  const [name, image] = [stringAt(status, 'name') ?? '', stringAt(status, 'image') ?? ''];
  const waiting = stringAt(status, 'state', 'waiting', 'reason');
  const pulling: Remark = ['Normal', 'Pulling', `Pulling image "${image}"`];
  if (waiting === 'ImagePullBackOff') {
    return [pulling, ['Warning', 'Failed', `Failed to pull image "${image}": manifest unknown`]];
  }
  const restarts = numberAt(status, 'restartCount') ?? 0;
  const lastRun = (field: string) => stringAt(status, 'lastState', 'terminated', field);
  const started: Remark = ['Normal', 'Started', `Started container ${name}`, restarts + 1, lastRun('startedAt')];
  if (!waiting) return [pulling, started];
  const backoff = `Back-off restarting failed container ${name}`;
  return [pulling, started, ['Warning', 'BackOff', backoff, restarts, lastRun('finishedAt')]];
}

export function eventsOfPod(pod: KubeObject): KubeObject[] {
  const node = stringAt(pod, 'spec', 'nodeName');
  const scheduling: Remark = node
    ? ['Normal', 'Scheduled', `Successfully assigned ${keyOf(pod.metadata)} to ${node}`]
    : ['Warning', 'FailedScheduling', stringAt(listAt(pod, 'status', 'conditions')[0], 'message') ?? ''];
  const remarks = [scheduling, ...listAt(pod, 'status', 'containerStatuses').flatMap(remarksOn)];
  return remarks.map(eventAbout(pod, pod.metadata.creationTimestamp));
}

export function eventsOfWorkload(workload: KubeObject): KubeObject[] {
  if (faultOf(workload) !== 'FailedCreate') return [];
  const owner = ownerOfPods(workload);
  const message = `Error creating: pods "${owner.metadata.name}-" is forbidden: ${FORBIDDEN_BECAUSE}`;
  return [eventAbout(owner, timestamp(startOf(workload)))(['Warning', 'FailedCreate', message])];
}
