import { expect, onTestFinished, vi } from 'vitest';
import { controlPlane, members } from '../real-members/fleet.ts';
import { agentArguments, joinForPull } from '../support/agents.ts';
import { pathTo } from '../support/api.ts';
import { FAST_PROBES } from '../support/at-rest.ts';
import { flotilla, temporaryDirectory, up } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';
import { frontOf } from '../support/proxies.ts';

export const member = members.member1;

/** Changes the member's object as the tool or controller of this name would. */
export const patchAs = (manager, object, change, subresource = '') =>
  member.call(
    'PATCH',
    `${pathTo(object)}${subresource}?fieldManager=${manager}`,
    change,
    Array.isArray(change) ? 'application/json-patch+json' : 'application/merge-patch+json',
  );

/** A control plane for one test. It reaches the member through a front, which records each request. */
export async function startFleet() {
  const [directory, front, ns] = [temporaryDirectory(), await frontOf(member), make.uniqueName()];
  const fleet = {
    ns,
    front,
    async restart() {
      await fleet.stop?.();
      Object.assign(fleet, await up(directory.path, FAST_PROBES));
    },
    /** Such as `PUT /api/v1/namespaces/a/configmaps/b`, since the last call. */
    takeWrites: () => front.requests.splice(0).filter((line) => !line.startsWith('GET')),
    deliver: (object, annotations) =>
      fleet.control.create(
        object,
        make.withMetadata(
          (object.metadata.namespace ? make.policy : make.clusterPolicy)(make.uniqueName(), object, make.on('a')),
          { annotations },
        ),
      ),
    copy: (object, read) => expect.poll(async () => [await member.get(object)].filter(Boolean).map(read)[0]),
    findings: ({ kind, metadata: { namespace = '', name } }) =>
      expect.poll(async () => {
        const query = new URLSearchParams({ kind, name, ...(namespace && { namespace }) });
        const { findings } = await fleet.control.call('GET', `/admin/v1/explain?${query}`);
        return Object.fromEntries(findings.map(({ reason, message }) => [reason, message]));
      }),
  };
  await fleet.restart();
  onTestFinished(() => fleet.stop().then(directory.remove));
  onTestFinished(() => member.remove(make.namespace(ns)).then(() => undefined));
  await fleet.control.create(...make.joining('a', front), make.namespace(ns));
  await fleet
    .copy({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { namespace: ns, name: 'default' } }, Boolean)
    .toBe(true);
  return fleet;
}

export const pushAndPull = { member1: members.member1, member2: members.member2 };

/** A control plane that pushes to member1, and from which an agent pulls for member2. */
export async function startPushAndPull(flags) {
  const fleet = await controlPlane(['member1'], flags);
  await joinForPull(fleet.directory, fleet.directory, 'member2');
  const agent = flotilla(agentArguments(fleet.directory, 'member2', members.member2));
  await vi.waitUntil(
    async () => {
      const clusters = await fleet.control.list(make.cluster());
      return clusters.filter((one) => make.conditionIn(one, 'Ready')?.status === 'True').length === 2;
    },
    { timeout: 30_000 },
  );
  return { ...fleet, dispose: () => agent.stop().then(fleet.dispose) };
}
