import { expect, test } from 'vitest';
import { breakingChanges } from './breaking-changes.ts';

const released = ['join', 'join --wait default 30s', 'join requires --file'];

test.each([
  ['an added line', [...released, 'join --pull'], []],
  ['a requirement that is dropped', released.slice(0, 2), []],
  ['a requirement of something new', [...released, 'agent', 'agent requires --bootstrap'], []],
  ['a changed line', released.with(1, 'join --wait default 1m'), ['no longer true: join --wait default 30s']],
  ['a new requirement', [...released, 'join requires --region'], ['new: join requires --region']],
])('%s', (_, current, expected) => {
  expect(breakingChanges(released, current)).toEqual(expected);
});
