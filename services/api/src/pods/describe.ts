// What is shown of a member's pods and events. Fields are chosen one by one, so no variable, argument or annotation gets out.
import { assessPod, type ContainerAssessment, POD_STATES, type PodAssessment } from '@flotilla/assess';
import { shortened } from '@flotilla/base';
import { compareText, numberAt, own, stringAt } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { type Static, Type } from '@sinclair/typebox';
import { enumSchema } from '../admin/schemas.ts';

const MAX_EVENTS = 20;
const MAX_MESSAGE_LENGTH = 1024;

export const podSchema = Type.Object({
  name: Type.String(),
  state: enumSchema(POD_STATES, 'Unhealthy: it runs, and is not ready'),
  reason: Type.String({ description: 'As in the STATUS of kubectl get pods' }),
  message: Type.Optional(Type.String({ description: 'The cause, in words' })),
  node: Type.Optional(Type.String()),
  createdAt: Type.Optional(Type.String()),
  container: Type.Optional(Type.String({ description: 'The one that is the cause, or else the default one' })),
  containers: Type.Array(
    Type.Object({
      name: Type.String(),
      image: Type.String(),
      init: Type.Boolean(),
      ready: Type.Boolean(),
      restarts: Type.Integer(),
      phase: enumSchema<ContainerAssessment['phase']>(['Waiting', 'Running', 'Terminated'], 'Of its present run'),
      reason: Type.Optional(Type.String({ description: 'Why it waits' })),
      exit: Type.Optional(
        Type.Object(
          { code: Type.Integer(), reason: Type.String(), at: Type.Optional(Type.String()) },
          { description: 'How it ended, or else how its previous run did' },
        ),
      ),
    }),
  ),
});

export const eventsSchema = Type.Array(
  Type.Object({
    type: Type.String(),
    reason: Type.String(),
    message: Type.String(),
    lastTimestamp: Type.String(),
    count: Type.Integer(),
  }),
  { description: `The latest ${MAX_EVENTS}, the latest first` },
);

type DescribedPod = Static<typeof podSchema>;

function causeInWords({ culprit, message, state }: PodAssessment): string | undefined {
  if (!culprit) return message;
  const { name, isInit, exit, reason } = culprit;
  const container = `${isInit ? 'Init container' : 'Container'} ${name}`;
  if (state === 'Unhealthy') return `${container} is running, and is not ready`;
  if (!exit || (reason && reason !== 'CrashLoopBackOff')) return `${container} cannot start: ${message ?? reason}`;
  const how = exit.reason === 'Error' ? '' : ` (${exit.reason})`;
  return `${container} exited with code ${exit.code}${how}${exit.message ? `: ${exit.message}` : ''}`;
}

export function describePod(pod: KubeObject): DescribedPod {
  const assessment = assessPod(pod);
  const { state, reason, culprit, containers } = assessment;
  const usual = own(pod.metadata.annotations, 'kubectl.kubernetes.io/default-container');
  const chosen = culprit ?? containers.find(({ name }) => name === usual) ?? containers.find(({ isInit }) => !isInit);
  const message = causeInWords(assessment);
  return {
    name: pod.metadata.name,
    state,
    reason,
    message: message && shortened(message, MAX_MESSAGE_LENGTH),
    node: stringAt(pod, 'spec', 'nodeName'),
    createdAt: pod.metadata.creationTimestamp,
    container: chosen?.name,
    containers: containers.map(({ name, image, isInit, isReady, restarts, phase, reason: waiting, exit }) => ({
      ...{ name, image, init: isInit, ready: isReady, restarts, phase, reason: waiting },
      exit: exit && { code: exit.code, reason: exit.reason, at: exit.at },
    })),
  };
}

const restartsOf = ({ containers }: DescribedPod) => containers.reduce((sum, { restarts }) => sum + restarts, 0);

/** A pod that keeps crashing is Healthy for a moment at each start, and only its restarts give it away. */
export const bySeriousness = (a: DescribedPod, b: DescribedPod): number =>
  POD_STATES.indexOf(a.state) - POD_STATES.indexOf(b.state) ||
  Math.sign(restartsOf(b)) - Math.sign(restartsOf(a)) ||
  compareText(a.name, b.name);

/** The scheduler records its events in the newer form, with a series. */
export const describeEvents = (events: readonly unknown[]): Static<typeof eventsSchema> =>
  events
    .map((event) => ({
      type: stringAt(event, 'type') ?? 'Normal',
      reason: stringAt(event, 'reason') ?? '',
      message: shortened(stringAt(event, 'message') ?? '', MAX_MESSAGE_LENGTH),
      lastTimestamp:
        stringAt(event, 'series', 'lastObservedTime') ??
        stringAt(event, 'lastTimestamp') ??
        stringAt(event, 'eventTime') ??
        stringAt(event, 'metadata', 'creationTimestamp') ??
        '',
      count: numberAt(event, 'series', 'count') ?? numberAt(event, 'count') ?? 1,
    }))
    .reverse()
    .sort((a, b) => Date.parse(b.lastTimestamp) - Date.parse(a.lastTimestamp))
    .slice(0, MAX_EVENTS);
