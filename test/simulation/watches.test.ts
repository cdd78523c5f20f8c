// `npm run simulate -- --watches` takes out every watch in turn.
import { expect, test } from 'vitest';
import { SCENES } from './scenes.ts';
import { playAllScenes, playWithout } from './watches.ts';

test('after each step of each scene, a sweep changes nothing', async () => {
  expect((await playAllScenes()).faults).toEqual([]);
}, 180_000);

test('a sweep finds what a missing watch has left undone', async () => {
  const scenes = SCENES.filter(({ name }) => name === 'overrides');
  expect(await playWithout('namespaces: watches[0] (works.work.karmada.io)', scenes)).toMatch(
    /^overrides, step 7: a sweep at rest found something to do: put works.work.karmada.io karmada-es-b\/shop-/,
  );
});
