import { expect, test } from 'vitest';
import { pathTo } from '../support/api.ts';
import { external, federatedHpa } from '../support/autoscalers.ts';
import { outcomeIn, sharesIn } from '../support/grpc.ts';
import { loadIn } from '../support/load.ts';
import { bindingOf, deployment, evenly, on, policy } from '../support/objects.ts';
import { submitting, useStack } from './context.ts';

export function recovery(currentStack) {
  const t = useStack(currentStack);
  const { admin, placed, schedule } = t;
  const halves = { ...on('member1', 'member2'), ...evenly };

  test('while the scheduler is dead an edit waits and shows as not yet observed, and its successor takes it up', async () => {
    const web = deployment(t.ns, 'web', 2);
    const waiting = () =>
      expect.poll(async () => (await admin('bindings?observed=false')).items.map(({ name }) => name));
    await t.control.create(policy('web', web, halves), web);
    await placed(web).toEqual({ member1: 1, member2: 1 });

    await currentStack().kill('scheduler');
    await t.control.patch(web, { spec: { replicas: 6 } });
    await waiting().toEqual(['web-deployment']);
    await expect(schedule({ binding: bindingOf(web) })).rejects.toThrow('UNAVAILABLE');
    await expect.poll(async () => (await admin('summary')).services.unavailable).toEqual(['scheduler']);
    const explanation = await admin(`explain?kind=deploy&namespace=${t.ns}&name=web`);
    expect([explanation.findings[0].reason, explanation.policies[0].holds]).toEqual(['ServiceDown', true]);
    expect(await admin(`workloads?namespace=${t.ns}`)).toMatchObject({
      items: [{ state: 'Blocked', reason: 'ServiceDown' }],
      counts: { Blocked: 1 },
    });
    await placed(web).toEqual({ member1: 1, member2: 1 });

    await currentStack().start('scheduler');
    await placed(web).toEqual({ member1: 3, member2: 3 });
    await waiting().toEqual([]);
    expect(sharesIn(await schedule({ binding: bindingOf(web) }))).toEqual({ member1: 3, member2: 3 });
  });

  test('a template that waits for the detector is not said to lack a policy', async () => {
    const [web, other] = [deployment(t.ns, 'web', 2), deployment(t.ns, 'other', 2)];
    await currentStack().kill('detector');
    await t.control.create(policy('web', web, halves), web, other);
    const { items } = await admin(`workloads?namespace=${t.ns}`);
    expect(items.map(({ workload, state }) => [workload.name, state])).toEqual([
      ['other', 'NotPropagated'],
      ['web', 'Progressing'],
    ]);
    await currentStack().start('detector');
    await placed(web).toEqual({ member1: 1, member2: 1 });
  });

  test('an autoscaler says that its service is not running, and acts once it is', async () => {
    const web = deployment(t.ns, 'web', 2);
    const autoscaler = federatedHpa(web, { metrics: [external('queue', '10')] });
    await currentStack().kill('autoscaler');
    await t.control.create(policy('web', web, halves), web, autoscaler);
    await placed(web).toEqual({ member1: 1, member2: 1 });
    await currentStack().members.member1.create(loadIn(t.ns, { 'external.queue': '40' }));
    await expect.poll(async () => (await admin('summary')).services.unavailable).toEqual(['autoscaler']);
    const { autoscalers } = await admin(`explain?kind=deploy&namespace=${t.ns}&name=web`);
    expect(autoscalers).toMatchObject([{ state: 'Inactive', details: [expect.stringContaining('is not running')] }]);
    const { headers } = await t.control.raw('PUT', pathTo(autoscaler), JSON.stringify(autoscaler));
    expect(headers.warning).toContain('the autoscaler service is not running');

    await currentStack().start('autoscaler');
    await placed(web).toEqual({ member1: 2, member2: 2 });
    await t.control.remove(autoscaler);
  });

  test('data and credentials survive down and up', async () => {
    const web = await t.control.create(deployment(t.ns, 'web', 4));
    const response = await schedule(submitting(web, halves));
    const [before, { metadata }] = [t.control, await t.control.get(bindingOf(web))];

    await currentStack().down();
    await currentStack().up();
    expect([t.control.ca, t.control.token]).toEqual([before.ca, before.token]);
    expect(await t.control.get(web)).toMatchObject({ metadata: { uid: web.metadata.uid }, spec: web.spec });
    expect((await t.control.get(bindingOf(web))).metadata.uid).toBe(metadata.uid);
    expect(outcomeIn(await schedule({ binding: bindingOf(web) }))).toEqual(outcomeIn(response));
    // The simulated members start empty.
    await placed(web).toEqual({ member1: 2, member2: 2 });
  });
}
