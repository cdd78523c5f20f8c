// The state of a pod, and its cause. Only its status is read, so nothing here can hold a variable's value.
import { listAt, numberAt, objectAt, stringAt, valueAt } from '@flotilla/base/json';
import { conditionOf, type HasConditions, isTerminating, type KubeObject } from '@flotilla/kube';

/** The most serious first. */
export const POD_STATES = ['Failed', 'Unhealthy', 'Pending', 'Leaving', 'Healthy', 'Complete'] as const;

/** A container that waits for one of these will start by itself. */
const STARTING = ['ContainerCreating', 'PodInitializing'];

interface Exit {
  readonly code: number;
  readonly reason: string;
  readonly message?: string;
  readonly at?: string;
}

export interface ContainerAssessment {
  readonly name: string;
  readonly image: string;
  readonly isInit: boolean;
  readonly isReady: boolean;
  readonly restarts: number;
  readonly phase: 'Waiting' | 'Running' | 'Terminated';
  /** Why it waits. */
  readonly reason?: string;
  readonly message?: string;
  /** How it ended, or else how its previous run did. */
  readonly exit?: Exit;
}

export interface PodAssessment {
  readonly state: (typeof POD_STATES)[number];
  /** As in the STATUS of `kubectl get pods`. */
  readonly reason: string;
  /** In the member's words. */
  readonly message?: string;
  /** The container that is the cause. */
  readonly culprit?: ContainerAssessment;
  readonly containers: readonly ContainerAssessment[];
}

function exitIn(terminated: unknown): Exit | undefined {
  const code = numberAt(terminated, 'exitCode');
  const [reason = code === 0 ? 'Completed' : 'Error', message, at] = ['reason', 'message', 'finishedAt'].map((field) =>
    stringAt(terminated, field),
  );
  return code === undefined ? undefined : { code, reason, message, at };
}

function containersOf(pod: KubeObject, isInit: boolean): ContainerAssessment[] {
  const statuses = listAt(pod, 'status', isInit ? 'initContainerStatuses' : 'containerStatuses');
  return listAt(pod, 'spec', isInit ? 'initContainers' : 'containers').map((container) => {
    const name = stringAt(container, 'name') ?? '';
    const status = statuses.find((one) => stringAt(one, 'name') === name);
    const ended = exitIn(objectAt(status, 'state', 'terminated'));
    return {
      name,
      image: stringAt(container, 'image') ?? '',
      isInit,
      isReady: valueAt(status, 'ready') === true,
      restarts: numberAt(status, 'restartCount') ?? 0,
      phase: ended ? 'Terminated' : objectAt(status, 'state', 'running') ? 'Running' : 'Waiting',
      reason: stringAt(status, 'state', 'waiting', 'reason'),
      message: stringAt(status, 'state', 'waiting', 'message'),
      exit: ended ?? exitIn(objectAt(status, 'lastState', 'terminated')),
    };
  });
}

const isFailing = ({ phase, reason, exit }: ContainerAssessment) =>
  phase === 'Terminated' ? exit?.code !== 0 : reason !== undefined && !STARTING.includes(reason);

function causeOf(pod: KubeObject, containers: readonly ContainerAssessment[]): Omit<PodAssessment, 'containers'> {
  const [phase = 'Pending', reason, message] = ['phase', 'reason', 'message'].map((one) =>
    stringAt(pod, 'status', one),
  );
  if (isTerminating(pod)) return { state: 'Leaving', reason: 'Terminating' };
  if (phase === 'Succeeded') return { state: 'Complete', reason: 'Completed' };
  // Such as Evicted, which is also why its containers were killed.
  if (reason) return { state: 'Failed', reason, message };
  const culprit = containers.find(isFailing);
  if (culprit) {
    return {
      state: 'Failed',
      reason: culprit.reason ?? culprit.exit?.reason ?? phase,
      message: culprit.message,
      culprit,
    };
  }
  if (phase === 'Failed') return { state: 'Failed', reason: phase, message };
  const scheduled = conditionOf(pod as HasConditions, 'PodScheduled');
  if (scheduled?.status === 'False') {
    const state = scheduled.reason === 'Unschedulable' ? 'Failed' : 'Pending';
    return { state, reason: scheduled.reason || phase, message: scheduled.message };
  }
  if (phase === 'Pending') return { state: 'Pending', reason: containers.find((one) => one.reason)?.reason ?? phase };
  const ready = conditionOf(pod as HasConditions, 'Ready');
  if (ready?.status !== 'False') return { state: 'Healthy', reason: phase };
  const unready = containers.find((one) => one.phase === 'Running' && !one.isReady);
  return { state: 'Unhealthy', reason: phase, message: ready.message, culprit: unready };
}

export function assessPod(pod: KubeObject): PodAssessment {
  const containers = [...containersOf(pod, true), ...containersOf(pod, false)];
  return { ...causeOf(pod, containers), containers };
}
