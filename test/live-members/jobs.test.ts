// A Job that has to move, while the watch on it tells nothing.
import { expect, test } from 'vitest';
import { members } from '../real-members/fleet.ts';
import * as make from '../support/objects.ts';
import { member, startFleet } from './fleet.ts';

const other = members.member2;

/** A suspended Job on `a`, of whose further life there no watch tells. */
async function unwatchedJob(spec) {
  const fleet = await startFleet();
  fleet.front.stalls = (line) => line.includes('/jobs?') && line.includes('watch=true');
  await fleet.control.create(...make.joining('b', other));
  const job = make.job(fleet.ns, 'once', { suspend: true, ...spec });
  const policy = make.withMetadata(make.policy('once', job, { ...make.on('a'), ...make.evenly }), {
    annotations: { 'flotilla.dev/drift': 'report' },
  });
  await fleet.control.create(job, policy);
  await fleet.findings(job).toHaveProperty('Healthy');
  await expect.poll(() => other.get(make.namespace(fleet.ns))).toBeDefined();
  const move = () => fleet.control.patch(policy, { spec: { placement: make.on('b') } });
  return { fleet, job, move };
}

test('one that has finished stays, and does not run again', async () => {
  const { fleet, job, move } = await unwatchedJob();
  await member.patch(job, { spec: { suspend: false } });
  await fleet.copy(job, (copy) => make.conditionIn(copy, 'Complete')?.status).toBe('True');
  await move();
  await fleet.findings(job).toEqual({ JobComplete: expect.stringContaining('on a') });
  expect([Boolean(await member.get(job)), await other.get(job)]).toEqual([true, undefined]);
});

test('one that has gone unseen fails, and does not run again', async () => {
  const { fleet, job, move } = await unwatchedJob();
  await member.remove(job, { propagationPolicy: 'Background' });
  await move();
  await fleet.findings(job).toEqual({ JobFailed: expect.stringContaining('may have finished') });
  expect(await other.get(job)).toBeUndefined();
});

test('one that has not finished starts elsewhere only once it has been deleted', async () => {
  const { fleet, job, move } = await unwatchedJob();
  const { front } = fleet;
  front.refuses = (line) => (line.startsWith('DELETE') ? 500 : undefined);
  await move();
  await expect.poll(() => front.requests.filter((line) => line.startsWith('DELETE')).length).toBeGreaterThan(3);
  expect(await other.get(job)).toBeUndefined();
  front.refuses = () => undefined;
  await expect.poll(() => other.get(job)).toBeDefined();
  expect(await member.get(job)).toBeUndefined();
});
