import { setImmediate as nextTurn } from 'node:timers/promises';
import { text } from 'node:stream/consumers';
import { ManualClock } from '@flotilla/base/testing';
import { Cluster } from '@flotilla/kinds/cluster';
import type { Kind } from '@flotilla/kube/kind';
import { expect, test } from 'vitest';
import type { QueryContext } from '../../admin/context.ts';
import { openPreviews } from './index.ts';
import type { ActionPlan, Planner } from './planner.ts';

const NO_CHANGE: ActionPlan = { workloads: [], notes: [] };

function previewsBy(planner: Planner, clusters: readonly object[] = []) {
  const clock = new ManualClock();
  const context = {
    allObjects: { catalog: () => ({ stored: [] }) },
    objectsOf: (kind: Kind) => (kind === Cluster ? clusters : []),
    exclusions: { apis: [], namespaces: [] },
    allows: () => true,
  } as unknown as QueryContext;
  const previews = openPreviews({ clock }, planner);
  const preview = (signal = new AbortController().signal) =>
    previews(() => ({ cluster: 'east', verb: 'drain' }), context, signal);
  return { clock, preview };
}

/** A planner whose plans end when they are told to, or are called off. */
function slowPlanner() {
  const running = new Set<() => void>();
  const planner: Planner = (_action, _state, signal) =>
    new Promise((resolve) => {
      function finish() {
        running.delete(finish);
        resolve(NO_CHANGE);
      }
      running.add(finish);
      signal.addEventListener('abort', finish);
    });
  return { planner, running };
}

test('one is made at a time, a few wait, and one that nobody waits for gives up its turn', async () => {
  const { planner, running } = slowPlanner();
  const { preview } = previewsBy(planner);
  const first = new AbortController();
  const [, second] = [preview(first.signal), preview(), preview(), preview()];
  expect(await preview()).toEqual({ unavailable: '4 other previews are being made' });
  await nextTurn();
  expect(running.size).toBe(1);
  first.abort();
  await nextTurn();
  for (const finish of [...running]) finish();
  expect(await second).toMatchObject({ plan: { changed: 0 } });
});

test('one that takes too long is stopped', async () => {
  const { planner, running } = slowPlanner();
  const { clock, preview } = previewsBy(planner);
  const answer = preview();
  await nextTurn();
  clock.advance(25_000);
  expect([await answer, running.size]).toEqual([{ unavailable: 'the plan was not ready in 25 s' }, 0]);
});

test.each([
  [20_000, 1, undefined],
  [20_001, 1, 'it would be planned on more than 20,000 objects, which is the limit'],
  [65, 1 << 20, 'it would be planned on more than 64 MiB of objects, which is the limit'],
])('%i objects of %i bytes give: %s', async (count, bytes, why) => {
  const clusters = Array<object>(count).fill({ metadata: { name: 'x'.repeat(bytes) } });
  const { preview } = previewsBy((_action, state) => text(state).then(() => NO_CHANGE), clusters);
  expect((await preview()).unavailable).toBe(why);
});
