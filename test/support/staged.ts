import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestOfToken, tokenFor } from '@flotilla/kinds/access-token';
import { expect } from 'vitest';
import * as make from './objects.ts';

export const imageOf = (copy) => copy.spec.template.spec.containers[0].image;

/** A workload on the demo's three members, whose second revision is on member1 and waits for `eu` to be approved. */
export async function awaitingApproval(demo, spec = {}) {
  const web = make.deployment(demo.ns, 'web', 1);
  const stages = make.rolloutPolicy(
    'shop',
    web,
    { name: 'canary', ...make.on('member1') },
    { name: 'eu', ...make.on('member2'), requiresApproval: true, soak: '1h' },
    { name: 'us', ...make.on('member3'), requiresApproval: true },
  );
  Object.assign(stages.spec, spec, spec.together && { settle: '0s' });
  await demo.control.create(web, make.policy('web', web, make.on('member1', 'member2', 'member3')));
  await demo.placed(web).toEqual({ member1: 1, member2: 1, member3: 1 });
  await demo.control.create(stages);
  const rollout = () => demo.read(spec.together ? stages : make.bindingOf(web), (holder) => holder.status?.rollout);
  await rollout().toMatchObject({ revision: 1, phase: 'Complete' });
  async function ship(revision) {
    await demo.control.patch(web, { spec: make.withImage(web, `app:${revision}`).spec });
    await rollout().toMatchObject({ revision, phase: 'AwaitingApproval' });
  }
  await ship(2);
  const images = (...tags) =>
    demo.placed(web, imageOf).toEqual(Object.fromEntries(tags.map((tag, at) => [`member${at + 1}`, `app:${tag}`])));
  return { web, stages, rollout, ship, images };
}

/** A new user with these ClusterRoles in a namespace, or everywhere. */
export async function userWith({ control }, namespace, ...roles) {
  const name = make.uniqueName();
  const token = tokenFor(name, 'secret');
  await control.create(
    {
      apiVersion: 'flotilla.dev/v1alpha1',
      kind: 'AccessToken',
      metadata: { name },
      spec: { user: name, sha256: digestOfToken(token) },
    },
    ...roles.map((role) => make.roleBinding(namespace, role, name)),
  );
  return { name, token };
}

/** Gives a function that asserts on the audit log's lines from now on, other than those of dry runs. */
export function auditFromNow({ dataDir }) {
  const lines = () => readFileSync(join(dataDir, 'audit.log'), 'utf8').split('\n').filter(Boolean);
  const { length } = lines();
  const inWords = ({ user, verb, objectRef, responseStatus }) =>
    `${user.username} ${verb} ${objectRef.resource} ${responseStatus.code}`;
  const records = () =>
    lines()
      .slice(length)
      .map((line) => JSON.parse(line));
  return () =>
    expect.poll(() =>
      records()
        .filter(({ annotations }) => !annotations)
        .map(inWords),
    );
}
