// How members' ResourceQuotas reach the store, by an executor and through an agent.
import { newQuotaReport, QUOTA_REPORT_LIMITS } from '@flotilla/kinds/quota-report';
import { SERVICES } from '@flotilla/runtime';
import { describe, expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { Process } from './process.ts';
import { emptyWorld, joiningOf, putBehindAgents } from './world.ts';

const quota = make.resourceQuota('shop', 'compute', { cpu: '2', secrets: '5' });
const withUse = (used) => ({ ...quota, status: { hard: quota.spec.hard, used } });
/** Longer than the time between two probes. */
const PROBED_MS = 11_000;

async function start(mode, prepare = () => undefined) {
  const world = emptyWorld(1);
  const [member] = world.members;
  prepare(member);
  const process = new Process(world, 'all', SERVICES);
  world.processes = [process];
  process.start();
  await world.time.pass(1000);
  for (const object of joiningOf('a')) await world.apply(object);
  if (mode === 'Pull') await putBehindAgents(world, 'a');
  await world.time.pass(PROBED_MS);
  return {
    world,
    member,
    stored: () => Object.fromEntries(world.list('QuotaReport').map((one) => [one.metadata.namespace, one.spec.quotas])),
    known: () => make.conditionIn(world.get(make.cluster('a')), 'QuotasKnown'),
  };
}

describe.each(['Push', 'Pull'])('in %s mode', (mode) => {
  test('a quota is stored at once and its use at the next probe, and nothing else is written', async () => {
    const { world, member, stored, known } = await start(mode);
    member.put('resourcequotas', quota);
    member.put('resourcequotas', make.resourceQuota('docs', 'objects', { secrets: '5' }));
    await world.time.pass(300);
    expect(stored()).toEqual({ shop: [{ name: 'compute', hard: { cpu: '2' } }] });

    // Its first status can show pods that were there before it.
    member.put('resourcequotas', withUse({ cpu: '1', secrets: '1' }));
    await world.time.pass(300);
    expect(stored().shop[0].used).toEqual({ cpu: '1' });
    member.put('resourcequotas', withUse({ cpu: '2', secrets: '1' }));
    await world.time.pass(PROBED_MS);
    expect(stored().shop[0].used).toEqual({ cpu: '2' });

    const before = world.list('QuotaReport');
    member.put('resourcequotas', withUse({ cpu: '2', secrets: '2' }));
    await world.time.pass(PROBED_MS);
    expect([world.list('QuotaReport'), known()]).toEqual([before, undefined]);

    member.remove('resourcequotas', quota);
    await world.time.pass(300);
    expect(stored()).toEqual({});
  });

  test('a report that is stored late, after its quota has gone, is removed again', async () => {
    const { world, stored } = await start(mode);
    await world.apply(newQuotaReport('a', 'shop', [{ name: 'compute', hard: { cpu: '2' } }]));
    expect(stored()).toHaveProperty('shop');
    await world.time.pass(PROBED_MS);
    expect([stored(), world.violations]).toEqual([{}, []]);
  });

  test('the last figures stay while quotas cannot be listed, also through a restart', async () => {
    const { world, member, stored, known } = await start(mode, (one) => one.put('resourcequotas', quota));
    member.unwatchable.add('resourcequotas');
    member.remove('resourcequotas', quota);
    for (const one of [...world.processes, ...world.agents]) {
      one.kill();
      one.start();
    }
    await world.time.pass(30_000);
    expect(stored()).toHaveProperty('shop');
    expect(known()).toMatchObject({ status: 'False', message: 'resourcequotas cannot be listed' });

    member.unwatchable.clear();
    await world.time.pass(2 * PROBED_MS);
    expect([stored(), known().status]).toEqual([{}, 'True']);
  });

  test('what is over the limits is left out, and the Cluster says so', async () => {
    const { world, stored, known } = await start(mode, (member) => {
      for (let index = 0; index < 300; index++) {
        member.put('resourcequotas', make.resourceQuota('shop', `q${index}`, { pods: '1' }));
      }
    });
    expect(JSON.stringify(stored().shop).length).toBeLessThanOrEqual(QUOTA_REPORT_LIMITS.bytesInNamespace);
    expect(stored().shop.length).toBeGreaterThan(200);
    expect(known().message).toMatch(/^quotas are left out in 1 of its namespaces/);
    expect(world.violations).toEqual([]);
  });
});
