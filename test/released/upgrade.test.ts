// This build, started on what a release stored, beside the members as that release left them.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { apiAt, copiesOn, pathTo } from '../support/api.ts';
import { atRest, FAST_PROBES } from '../support/at-rest.ts';
import { byId, everythingIn, idOf } from '../support/discovery.ts';
import { flotilla, temporaryDirectory, up } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';
import { allFixtures } from './fixtures.ts';
import { reportReady, startMembers } from './members.ts';
import { BIG_INTEGER, cart, cartSettings, idlePool, imageOf, PASSWORD, pool, secret, SHOP, web } from './workloads.ts';

const SOURCES = {
  'data directory': (fixture, dataDir) => fixture.unpackDataDir(dataDir),
  async backup(fixture, dataDir) {
    cpSync(fixture.path('data-dir/credentials'), join(dataDir, 'credentials'), { recursive: true });
    const restore = flotilla(['restore', fixture.path('fleet.backup'), '--data-dir', dataDir]);
    expect(await restore.exit, restore.output()).toBe(0);
  },
};

async function upgrade(fixture, load) {
  const directory = temporaryDirectory();
  onTestFinished(directory.remove);
  await load(fixture, directory.path);
  const objectsOf = (name) => fixture.objects(`objects/${name}.jsonl`);
  const { members, nodeFlags, stop } = await startMembers(fixture.json('access.json').members, objectsOf);
  onTestFinished(stop);
  const running = await up(directory.path, FAST_PROBES, {}, nodeFlags);
  onTestFinished(() => running.stop());
  await atRest(running.control);
  return { ...running, members };
}

/** Leaves out what an upgrade may change: resource versions, wording, and what is asked anew of the members. */
function comparable({ metadata: { resourceVersion, ...metadata }, status, ...object }) {
  if (!status) return { ...object, metadata };
  const { conditions = [], rollout, apiEnablements, kubernetesVersion, ...rest } = status;
  const unworded = ({ message, ...fields }) => fields;
  const byType = Object.fromEntries(conditions.map((one) => [one.type, unworded(one)]));
  return {
    ...object,
    metadata,
    status: { ...rest, conditions: byType, ...(rollout && { rollout: unworded(rollout) }) },
  };
}

async function writesTo(members) {
  const counts = Object.entries(members).map(async ([name, member]) => [name, await member.writes()]);
  return Object.fromEntries(await Promise.all(counts));
}

const cases = allFixtures().flatMap((fixture) =>
  Object.entries(SOURCES).map(([source, load]) => [source, fixture.release, fixture, load]),
);

describe.each(cases)('the %s of release %s', (_source, _release, fixture, load) => {
  test('opens whole, and nothing is written to members', async () => {
    const { control, members } = await upgrade(fixture, load);
    expect(await writesTo(members)).toEqual({ member1: 0, member2: 0, member3: 0 });

    const served = byId((await everythingIn(control)).map(comparable));
    for (const object of fixture.objects('objects/control-plane.jsonl')) {
      expect.soft(served[idOf(object)], idOf(object)).toMatchObject(comparable(object));
    }
    expect(atob((await control.get(secret)).data.password)).toBe(PASSWORD);
    expect((await control.raw('GET', pathTo(idlePool))).text).toContain(`"seed":${BIG_INTEGER}`);

    const { lasting, expiring, revoked } = fixture.json('access.json').tokens;
    const [admin] = fixture.lines('data-dir/credentials/admin.token');
    const codesFor = (token) =>
      Promise.all([web, secret].map(async (one) => (await apiAt({ ...control, token }).raw('GET', pathTo(one))).code));
    expect(await codesFor(admin)).toEqual([200, 200]);
    expect(await codesFor(lasting)).toEqual([200, 403]);
    expect(await codesFor(expiring)).toEqual([200, 403]);
    expect(await codesFor(revoked)).toEqual([401, 401]);
  });

  test('its rollout and its eviction go on, and its objects can be edited', async () => {
    const { control, members, run } = await upgrade(fixture, load);
    const placed = (object, read) => expect.poll(() => copiesOn(members, object, read));
    const binding = (object, read) => expect.poll(async () => read(await control.get(make.bindingOf(object))));
    async function rollout(verb, ...flags) {
      const [code, output] = await run('rollout', verb, 'deployment/web', '-n', SHOP, ...flags);
      expect(code, output).toBe(0);
    }

    await placed(web, imageOf).toEqual({ member1: 'app:2', member2: 'app:2', member3: 'app:1' });
    await rollout('resume');
    await placed(web, imageOf).toEqual({ member1: 'app:2', member2: 'app:2', member3: 'app:2' });
    await binding(web, ({ status }) => status.rollout).toMatchObject({ revision: 2, phase: 'Progressing' });
    await reportReady(members.member3, web);
    await binding(web, ({ status }) => status.rollout.phase).toBe('Complete');

    await placed(cart).toEqual({ member1: 2, member3: 2 });
    await reportReady(members.member1, cart);
    await placed(cart).toEqual({ member1: 2 });
    await placed(cartSettings).toEqual({ member1: true });
    await binding(cart, ({ spec }) => spec.gracefulEvictionTasks ?? []).toEqual([]);

    // The earlier revision is in the rollout's history, which no list shows.
    await rollout('undo', '--to-revision', 1);
    await placed(web, imageOf).toEqual({ member1: 'app:1', member2: 'app:1', member3: 'app:1' });

    await control.patch(pool, { spec: { size: 6 } });
    await placed(pool, ({ spec }) => spec.size).toEqual({ member1: 3, member2: 3 });
    await control.patch(secret, { stringData: { password: 'new' } });
    await placed(secret, ({ data }) => `${atob(data.password)}@${atob(data.host)}`).toEqual({
      member1: 'new@primary',
      member2: 'new@replica',
      member3: 'new@primary',
    });
  });
});
