// The members' real autoscaler controllers, which enforce their bounds with no metrics. They first act after 15 s.
import { expect, onTestFinished, test } from 'vitest';
import { copiesOn } from '../support/api.ts';
import { autoscalerFor } from '../support/autoscalers.ts';
import * as make from '../support/objects.ts';
import { pushAndPull, startPushAndPull } from './fleet.ts';

test('a template follows the autoscalers of a Push and a Pull member', async () => {
  const [{ control, dispose }, ns] = [await startPushAndPull(), make.uniqueName()];
  onTestFinished(dispose);
  onTestFinished(() => control.remove(make.namespace(ns)));
  const web = make.deployment(ns, 'web', 2);
  const hpa = autoscalerFor(web, 3, 5);
  const resourceSelectors = [web, hpa].map(make.referenceTo);
  async function counts() {
    const { metadata, spec, status } = await control.get(web);
    const copies = await copiesOn(pushAndPull, web, (copy) => copy.spec.replicas);
    return { template: spec.replicas, isObserved: status?.observedGeneration === metadata.generation, ...copies };
  }
  await control.create(make.namespace(ns), web, hpa, make.policy('web', web, make.evenly, { resourceSelectors }));
  await expect.poll(counts, { timeout: 45_000 }).toEqual({ template: 6, isObserved: true, member1: 3, member2: 3 });
});
