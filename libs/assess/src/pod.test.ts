import { expect, test } from 'vitest';
import { assessPod } from './pod.ts';

const running = { state: { running: {} }, ready: true };
const waiting = (reason) => ({ state: { waiting: { reason } } });
const ended = (exitCode, reason) => ({ terminated: { exitCode, reason } });
const condition = (type, reason) => ({ conditions: [{ type, status: 'False', reason }] });

const pod = (phase, app, { init = { state: ended(0) }, metadata = {}, ...status } = {}) => ({
  metadata,
  spec: { initContainers: [{ name: 'init' }], containers: [{ name: 'proxy' }, { name: 'app' }] },
  status: {
    phase,
    initContainerStatuses: [{ name: 'init', ...init }],
    containerStatuses: [
      { name: 'app', ...app },
      { name: 'proxy', ...(phase === 'Running' ? running : {}) },
    ],
    ...status,
  },
});

test.each([
  ['Healthy Running', pod('Running', { ...running, lastState: ended(1) })],
  ['Failed CrashLoopBackOff app 137', pod('Running', { ...waiting('CrashLoopBackOff'), lastState: ended(137) })],
  ['Failed OOMKilled app 137', pod('Running', { state: ended(137, 'OOMKilled') })],
  ['Failed ImagePullBackOff app', pod('Pending', waiting('ImagePullBackOff'))],
  ['Failed Error init 2', pod('Pending', waiting('PodInitializing'), { init: { state: ended(2) } })],
  ['Failed Unschedulable', pod('Pending', {}, condition('PodScheduled', 'Unschedulable'))],
  ['Failed Evicted', pod('Failed', { state: ended(137) }, { reason: 'Evicted' })],
  ['Pending SchedulingGated', pod('Pending', {}, condition('PodScheduled', 'SchedulingGated'))],
  ['Pending ContainerCreating', pod('Pending', waiting('ContainerCreating'))],
  ['Unhealthy Running app', pod('Running', { ...running, ready: false }, condition('Ready'))],
  ['Complete Completed', pod('Succeeded', { state: ended(0) })],
  ['Leaving Terminating', pod('Running', { state: ended(143) }, { metadata: { deletionTimestamp: 'now' } })],
])('%s', (expected, given) => {
  const { state, reason, culprit } = assessPod(given);
  expect([state, reason, culprit?.name, culprit?.exit?.code].filter(Boolean).join(' ')).toBe(expected);
});
