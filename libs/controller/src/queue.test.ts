import { ManualClock } from '@flotilla/base/testing';
import { expect, test } from 'vitest';
import { Queue } from './queue.ts';

function newQueue() {
  const clock = new ManualClock();
  const queue = new Queue(clock, () => undefined);
  return { clock, queue, take: (count) => Array.from({ length: count }, () => queue.take()) };
}

test('an edit overtakes a backlog, even the one that it is already in', () => {
  const { queue, take } = newQueue();
  for (const key of ['a', 'b', 'c']) queue.add(key, 'backlog');
  queue.add('c', 'urgent');
  queue.add('c', 'backlog');
  expect(take(4)).toEqual(['c', 'a', 'b', undefined]);
});

test('a stream of edits does not starve the backlog', () => {
  const { queue, take } = newQueue();
  queue.add('old', 'backlog');
  for (let index = 0; index < 100; index++) queue.add(`new${index}`, 'urgent');
  expect(take(10)).toContain('old');
});

test('a higher priority goes first, from either lane, and is read again when the key is added again', () => {
  const priorities = { low: -1, high: 5, raised: 0 };
  const queue = new Queue(new ManualClock(), () => undefined, { priorityOf: (key) => priorities[key] });
  for (const [key, lane] of [
    ['low', 'urgent'],
    ['raised', 'urgent'],
    ['high', 'backlog'],
  ]) {
    queue.add(key, lane);
  }
  priorities.raised = 9;
  queue.add('raised', 'backlog');
  expect([queue.take(), queue.take(), queue.take(), queue.length]).toEqual(['raised', 'high', 'low', 0]);
});

test('a key added while it is out waits for its worker, and comes back once', () => {
  const { queue, take } = newQueue();
  queue.add('a', 'urgent');
  queue.take();
  queue.add('a', 'urgent');
  queue.add('a', 'backlog');
  expect(queue.take()).toBeUndefined();
  queue.done('a');
  expect(take(2)).toEqual(['a', undefined]);
});

test('a delay is dropped when the key is taken sooner', () => {
  const { clock, queue } = newQueue();
  queue.addAfter('a', 100);
  queue.addAfter('b', 100);
  queue.add('a', 'urgent');
  queue.done(queue.take());
  clock.advance(99);
  expect(queue.length).toBe(0);
  clock.advance(1);
  expect([queue.take(), queue.take()]).toEqual(['b', undefined]);
});

test('a group that has used up its turns leaves the others theirs', () => {
  const queue = new Queue(new ManualClock(), () => undefined, { concurrency: 2, groupOf: ([group]) => group });
  for (const key of ['a1', 'a2', 'a3', 'b1']) queue.add(key, 'urgent');
  expect([queue.take(), queue.take(), queue.take(), queue.nextLane]).toEqual(['a1', 'b1', 'a2', undefined]);
  queue.done('a1');
  expect(queue.take()).toBe('a3');
});

test("an urgent key overtakes another group's backlog", () => {
  const queue = new Queue(new ManualClock(), () => undefined, { groupOf: ([group]) => group });
  queue.add('a1', 'backlog');
  queue.add('b1', 'urgent');
  expect([queue.nextLane, queue.take(), queue.nextLane, queue.take()]).toEqual(['urgent', 'b1', 'backlog', 'a1']);
});

// A queue that walks past the keys already taken needs minutes for this, and so does not get to the end.
test('a backlog of a million keys comes out in order', () => {
  const { queue } = newQueue();
  for (let index = 0; index < 1_000_000; index++) queue.add(String(index), 'backlog');
  let taken = 0;
  for (let key = queue.take(); key === String(taken); key = queue.take()) {
    queue.done(key);
    taken++;
  }
  expect([taken, queue.length]).toEqual([1_000_000, 0]);
});

test('namespaces take turns, and a key that goes first does so within its own', () => {
  const { queue, take } = newQueue();
  for (const key of ['a/1', 'a/2', 'a/3', 'b/1', 'b/2']) queue.add(key, 'backlog');
  queue.add('a/3', 'backlog', true);
  expect(take(5)).toEqual(['a/3', 'b/1', 'a/1', 'b/2', 'a/2']);
});

test('groups take turns, also while each has room', () => {
  const queue = new Queue(new ManualClock(), () => undefined, { groupOf: ([letter]) => letter });
  for (const key of ['a1', 'a2', 'b1', 'b2']) queue.add(key, 'backlog');
  expect(Array.from({ length: 4 }, () => queue.take())).toEqual(['a1', 'b1', 'a2', 'b2']);
});

test('an edit that is debounced makes its key urgent, whether that is waiting or due', () => {
  const { clock, queue, take } = newQueue();
  for (const key of ['old', 'waiting']) queue.add(key, 'backlog');
  queue.addWithin('due', 100, 'backlog');
  for (const key of ['waiting', 'due']) queue.addWithin(key, 500, 'urgent');
  clock.advance(100);
  expect(take(3)).toEqual(['waiting', 'due', 'old']);
});
