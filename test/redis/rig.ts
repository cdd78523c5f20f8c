import { documentedAcl } from '@flotilla/store/testing';
import { expect, onTestFinished } from 'vitest';
import { temporaryDirectory, up } from '../support/flotilla.ts';
import { simulatedMember } from '../support/members.ts';
import * as make from '../support/objects.ts';
import { startSentinels } from '../support/sentinels.ts';

/** By default, one server alone. */
export async function redisWith(options) {
  const redis = await startSentinels({ replicas: 0, sentinels: 0, ...options });
  onTestFinished(redis.dispose);
  return redis;
}

/** Makes a user with the documented ACL and no more, and gives its URL. */
export async function leastUserOn(server) {
  await server.call('ACL', 'SETUSER', 'flotilla', ...documentedAcl('secret'));
  return `redis://flotilla:secret@127.0.0.1:${server.port}`;
}

export function scratchDirectory() {
  const { path, remove } = temporaryDirectory();
  onTestFinished(remove);
  return path;
}

export async function started(dataDir, args) {
  const flotilla = await up(dataDir, args);
  onTestFinished(() => flotilla.stop());
  return flotilla;
}

export const apps = ['a', 'b', 'c'].map((name) => make.deployment('shop', name, 2));

/** A control plane that has delivered `apps` to one member, and has nothing left to do. */
export async function fleetOn(...args) {
  const member = await simulatedMember();
  onTestFinished(member.stop);
  const flotilla = await started(scratchDirectory(), args);
  const { control } = flotilla;
  await control.create(
    ...make.joining('member', member),
    make.namespace('shop'),
    make.policy('all', make.deployment('shop'), {}),
    ...apps,
  );
  const accounted = async () =>
    (await control.list(make.works)).flatMap(({ status }) => status?.accountedReplicas ?? []);
  await expect.poll(accounted).toEqual([2, 2, 2]);
  await expect
    .poll(async () => (await control.list(apps[0])).map(({ status }) => status?.readyReplicas))
    .toEqual([2, 2, 2]);
  return { flotilla, control, member };
}

export async function worksReconciled({ raw }) {
  const { text } = await raw('GET', '/metrics');
  return Number(/controller="works\/member",result="done"\} (\d+)/.exec(text)?.[1] ?? 0);
}

/** Waits until the Works of `apps`, and their namespace's, have been looked at. */
export const expectWorksReconciled = (control, since = 0) =>
  expect.poll(() => worksReconciled(control)).toBeGreaterThanOrEqual(since + apps.length + 1);

export const expectReady = ({ raw }) => expect.poll(async () => (await raw('GET', '/readyz')).code).toBe(200);

/** An edit gets through every service, and is the only write that the member has had since `writes`. */
export async function expectOnlyAnEditArrives({ control, member }, writes) {
  const { replicas } = (await member.get(apps[0])).spec;
  await control.patch(apps[0], { spec: { replicas: replicas + 1 } });
  await expect.poll(async () => (await control.get(apps[0])).status.readyReplicas).toBe(replicas + 1);
  expect(await member.writes()).toBe(writes + 1);
}

/** Resolves once the watch is open, with a function that waits for its last event. */
export async function openWatch(control) {
  const probe = await control.create(make.configMap('default', make.uniqueName()));
  const query = `watch=true&resourceVersion=${Number(probe.metadata.resourceVersion) - 1}`;
  const events = control.stream(`/api/v1/namespaces/default/configmaps?${query}`);
  expect((await events.next()).value.object.metadata.name).toBe(probe.metadata.name);
  return async () => {
    let last;
    for await (const event of events) last = event;
    return last;
  };
}
