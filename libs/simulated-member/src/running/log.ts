// What a container would have logged. The same moment always has the same line.
import { FlotillaError, fnv1a } from '@flotilla/base';
import { listAt, stringAt } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';

export const LINE_INTERVAL_MS = 1000;
/** Older lines count as rotated away. */
const MAX_LINES = 1000;

const PATHS = ['/', '/healthz', '/api/items', '/api/items/42', '/api/cart'];
const STARTING = ['INFO starting (simulated)', 'INFO reading the configuration from /etc/app/config.yaml'];
const CRASH = [
  ...STARTING,
  'INFO connecting to the database at db:5432',
  'ERROR migration 0042 failed: column "currency" of relation "orders" does not exist',
  'FATAL cannot start without the schema, exiting',
];

export interface Line {
  readonly at: number;
  readonly text: string;
}

function servingLine(pod: string, index: number): string {
  const random = fnv1a(`${index} ${pod}`);
  return STARTING[index] ?? `INFO GET ${PATHS[random % PATHS.length]} 200 ${2 + (random % 37)}ms`;
}

/** It refuses in the kubelet's words. */
export function logOf(pod: KubeObject, container: string, isPrevious: boolean, now: number): Line[] {
  const { name } = pod.metadata;
  const refuse = (message: string) => new FlotillaError('BadRequest', message);
  if (!listAt(pod, 'spec', 'containers').some((one) => stringAt(one, 'name') === container)) {
    throw refuse(`container ${container} is not valid for pod ${name}`);
  }
  const status = listAt(pod, 'status', 'containerStatuses').find((one) => stringAt(one, 'name') === container);
  if (!status) return [];
  const crashed = Date.parse(stringAt(status, 'lastState', 'terminated', 'startedAt') ?? '');
  if (crashed) return CRASH.map((text, index) => ({ at: crashed + 120 * index, text }));
  if (isPrevious) throw refuse(`previous terminated container "${container}" in pod "${name}" not found`);
  const started = Date.parse(stringAt(status, 'state', 'running', 'startedAt') ?? '');
  if (!started) {
    throw refuse(`container "${container}" in pod "${name}" is waiting to start: trying and failing to pull image`);
  }
  const count = 1 + Math.floor((now - started) / LINE_INTERVAL_MS);
  return Array.from({ length: Math.min(count, MAX_LINES) }, (_, offset) => {
    const index = Math.max(count - MAX_LINES, 0) + offset;
    return { at: started + index * LINE_INTERVAL_MS, text: servingLine(`${name}/${container}`, index) };
  });
}
