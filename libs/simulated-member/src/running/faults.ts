import { listAt, own, stringAt } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';

/** By an image's tag, so that each failure can be tried out. */
const FAULTS = {
  broken: 'CrashLoopBackOff',
  missing: 'ImagePullBackOff',
  unschedulable: 'Unschedulable',
  forbidden: 'FailedCreate',
} as const;

export type Fault = (typeof FAULTS)[keyof typeof FAULTS];

export const faultOfContainer = (container: unknown): Fault | undefined =>
  own(FAULTS, /:(\w+)$/.exec(stringAt(container, 'image') ?? '')?.[1] ?? '');

export const faultOf = (workload: KubeObject): Fault | undefined =>
  listAt(workload, 'spec', 'template', 'spec', 'containers').map(faultOfContainer).find(Boolean);

export const FORBIDDEN_BECAUSE =
  'violates PodSecurity "restricted:latest": runAsNonRoot != true (the pod must set securityContext.runAsNonRoot=true)';
export const lackOfRoom = (nodes: number): string => `0/${nodes} nodes are available: ${nodes} Insufficient memory.`;

const FIRST_BACKOFF_S = 10;
const MAX_BACKOFF_S = 300;
/** How long a broken container runs. */
export const RUN_MS = 1000;

/** A container that has been crashing since `since`, with the kubelet's pauses between its runs. */
export function crashesOf(since: number, now: number) {
  let [restarts, startedAt, backoffSeconds] = [1, since - RUN_MS, FIRST_BACKOFF_S];
  const periodMs = () => RUN_MS + backoffSeconds * 1000;
  while (backoffSeconds < MAX_BACKOFF_S && startedAt + periodMs() + RUN_MS <= now) {
    startedAt += periodMs();
    restarts += 1;
    backoffSeconds = Math.min(2 * backoffSeconds, MAX_BACKOFF_S);
  }
  const more = Math.max(0, Math.floor((now - RUN_MS - startedAt) / periodMs()));
  return { restarts: restarts + more, startedAt: startedAt + more * periodMs(), backoffSeconds };
}
