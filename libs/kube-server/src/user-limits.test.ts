import { ManualClock } from '@flotilla/base/testing';
import { expect, test } from 'vitest';
import { UserLimits } from './user-limits.ts';

function flood(limits, user) {
  const tickets = [];
  expect(() => {
    for (;;) tickets.push(limits.enter(user, 'requests'));
  }).toThrow('requests open at once');
  return tickets;
}

test('a user who is alone may have 1,000 requests open, and 128 for a while after another has come', () => {
  const clock = new ManualClock();
  const limits = new UserLimits(clock);
  const alone = flood(limits, 'ann');
  expect([alone.length, limits.enter('bob', 'requests').turn]).toEqual([1000, undefined]);
  for (const { leave } of alone) leave();
  expect(flood(limits, 'ann')).toHaveLength(128);
  clock.advance(5000);
  expect(flood(limits, 'ann')).toHaveLength(872);
});

test('32 are served at once, and the others in order, but for one that has left', async () => {
  const tickets = flood(new UserLimits(new ManualClock()), 'ann');
  expect(tickets.findIndex(({ turn }) => turn)).toBe(32);
  const woken = [];
  for (const index of [33, 34]) void tickets[index].turn.then(() => woken.push(index));
  tickets[32].leave();
  tickets[0].leave();
  await tickets[33].turn;
  expect(woken).toEqual([33]);
});
