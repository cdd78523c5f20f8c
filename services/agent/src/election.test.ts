import { FlotillaError, Notifier, Tasks } from '@flotilla/base';
import { ManualClock } from '@flotilla/base/testing';
import { pino } from 'pino';
import { Registry } from 'prom-client';
import { expect, onTestFinished, test } from 'vitest';
import { Election } from './election.ts';
import { agentMetrics } from './metrics.ts';

/** A member with one Lease, and two replicas of which the first leads. */
async function leaderAndStandby({ mayWatch = true } = {}) {
  const [clock, versions, changed] = [new ManualClock(), [], new Notifier()];
  const member = {
    watches: 0,
    holder: () => versions.at(-1).spec.holderIdentity,
    store(lease = versions.at(-1)) {
      versions.push({ ...lease, metadata: { ...lease.metadata, resourceVersion: String(versions.length + 1) } });
      changed.notify();
      return versions.at(-1);
    },
    async request(method, path, { body }) {
      const stored = versions.at(-1);
      if (path.includes('?')) {
        if (!mayWatch) throw new FlotillaError('Forbidden', 'it may not list');
        return { kind: 'LeaseList', metadata: stored.metadata, items: [stored] };
      }
      if (method === 'GET') return stored ?? Promise.reject(new FlotillaError('NotFound', 'there is none'));
      if (body.metadata.resourceVersion === stored?.metadata.resourceVersion) return member.store(body);
      throw new FlotillaError('Conflict', 'it has changed');
    },
    async *stream(path, _, signal) {
      member.watches++;
      for (let seen = Number(/resourceVersion=(\d+)/.exec(path)[1]); ; seen++) {
        await changed.until(() => versions.length > seen, signal);
        yield { type: 'MODIFIED', object: versions[seen] };
      }
    },
  };
  function replica(instance) {
    const tasks = new Tasks(clock);
    onTestFinished(() => tasks.stop());
    const ports = { clock, tasks, log: pino({ level: 'silent' }), metrics: agentMetrics(new Registry()) };
    const election = new Election({ ...ports, client: member, instance, namespace: 'agent', cluster: 'edge' });
    return { won: election.win(), stop: () => tasks.stop().then(() => election.resign()) };
  }
  const leader = replica('first');
  await leader.won;
  return { clock, member, leader, standby: replica('second') };
}

test('a standby takes the Lease of a leader that stops while the clock stands still', async () => {
  const { member, leader, standby } = await leaderAndStandby();
  await expect.poll(() => member.watches).toBe(1);
  // A renewal whose reply the leader has not had.
  member.store();
  await leader.stop();
  expect((await standby.won).isCurrent()).toBe(true);
  expect(member.holder()).toBe('second');
});

test('one that may not watch Leases takes it at its next poll', async () => {
  const { clock, member, leader } = await leaderAndStandby({ mayWatch: false });
  await leader.stop();
  expect(member.holder()).toBe('');
  clock.advance(1000);
  await expect.poll(member.holder).toBe('second');
});
