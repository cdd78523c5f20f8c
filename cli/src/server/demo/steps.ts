// What the demo's scripts are made of.
import { ignoring, pause } from '@flotilla/base';
import { stringAt } from '@flotilla/base/json';
import { SERVED_KINDS } from '@flotilla/kinds';
import { admit, type Kind } from '@flotilla/kube/kind';
import type { Runtime } from '@flotilla/runtime/process';
import { create, type Objects } from '@flotilla/store';
import { parseAllDocuments } from 'yaml';

/** Long enough for the leases of a killed predecessor to run out. */
const READY_TIMEOUT_MS = 15_000;
const POLL_INTERVAL_MS = 25;

/** Says whether it came true in time. */
export async function waitUntil(
  { clock, tasks: { signal } }: Runtime,
  isDone: () => boolean | Promise<boolean>,
  { timeoutMs = READY_TIMEOUT_MS, intervalMs = POLL_INTERVAL_MS } = {},
): Promise<boolean> {
  const deadline = clock.now() + timeoutMs;
  while (!signal.aborted && clock.now() < deadline) {
    if (await isDone()) return true;
    await pause(clock, intervalMs, signal);
  }
  return false;
}

export const objectsIn = (yaml: string) =>
  parseAllDocuments(yaml).map((document) => {
    const fields: unknown = document.toJS();
    const kind = SERVED_KINDS.find((one) => one.kind === stringAt(fields, 'kind')) as Kind;
    return { kind, object: admit(kind, fields).object };
  });

/** What the user has changed since an earlier start stays as it is. */
export async function createAll(objects: Objects, yaml: string): Promise<void> {
  for (const { kind, object } of objectsIn(yaml)) {
    await objects.write(create(kind, object)).catch(ignoring('AlreadyExists'));
  }
}
