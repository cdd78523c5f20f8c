// Whether a write is bulk decides its lane in the next service, so it must be handed on by each.
import { Scope } from '@flotilla/base';
import { RedisStore } from '@flotilla/store';
import { expect, onTestFinished, test } from 'vitest';
import * as make from '../support/objects.ts';
import { apps, fleetOn, redisWith } from './rig.ts';

const [BINDINGS, WORKS] = ['resourcebindings.work.karmada.io', 'works.work.karmada.io'];

test("what follows from a policy's change is bulk all the way to the Works' status, and what follows from an edit is not", async () => {
  const { url } = await redisWith();
  const { control } = await fleetOn('--redis', url);
  const [store, scope] = [await RedisStore.open({ url }), new Scope()];
  onTestFinished(() => (scope.end(), store.close()));

  /** For the first app: its binding's claim, its Work's spec, and the report on that. */
  async function lanesAfter(action) {
    const [lanes, batches] = [[], store.follow([BINDINGS, WORKS], await store.revision(), scope.signal)];
    await action();
    for await (const { changes } of batches) {
      for (const { collection, before, after, isBulk } of changes.filter(({ key }) => key.includes('/a-'))) {
        const [was, is] = [before, after].map(({ value }) => value);
        const observed = (work) => make.conditionIn(work, 'Applied').observedGeneration;
        if (was.metadata.generation < is.metadata.generation) lanes.push(`${is.kind} ${isBulk}`);
        if (collection === WORKS && observed(was) < observed(is)) return [...new Set([...lanes, `report ${isBulk}`])];
      }
    }
  }
  const edit = () => control.patch(apps[0], { spec: { replicas: 5 } });
  expect(await lanesAfter(edit)).toEqual(['ResourceBinding false', 'Work false', 'report false']);
  const change = () => control.patch(make.policy('all', apps[0]), { spec: { conflictResolution: 'Overwrite' } });
  expect(await lanesAfter(change)).toEqual(['ResourceBinding true', 'Work true', 'report true']);
});
