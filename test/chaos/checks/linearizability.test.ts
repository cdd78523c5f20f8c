import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unorderable } from './linearizability.ts';

const at = (sentAt, endedAt, verb, rest) => ({
  key: 'a',
  sentAt,
  endedAt,
  verb,
  outcome: 'acknowledged',
  answer: 'OK',
  ...rest,
});
const write = (from, to, value, rest) => at(from, to, 'write', { value, ...rest });
const get = (from, to, read, rest) => at(from, to, 'get', { read, ...rest });
const swap = (from, to, expected, value, rest) => at(from, to, 'swap', { expected, value, ...rest });
const refusal = (answer) => ({ outcome: 'refused', answer });
const unknown = { outcome: 'unknown', answer: 'Timeout' };
const isLinearizable = (...operations) =>
  unorderable({ operations: [at(-2, -1, 'create', { value: 'x' }), ...operations] }).length === 0;

test.each([
  ['a read of the last write', [write(0, 1, 'y'), get(2, 3, 'y')]],
  ['reads on both sides of a write that they overlap', [write(0, 9, 'y'), get(1, 2, 'x'), get(3, 4, 'y')]],
  ['writes that overlap, in either order', [write(0, 5, 'y'), write(1, 6, 'z'), get(7, 8, 'y')]],
  ['an unknown write that comes late', [write(0, 1, 'y', unknown), get(2, 3, 'x'), get(4, 5, 'y')]],
  ['an unknown write that never comes', [write(0, 1, 'y', unknown), get(2, 3, 'x')]],
  ['a stale read that says so', [write(0, 1, 'y'), get(2, 3, 'x', { isInDoubt: true })]],
  ['one swap of two', [swap(0, 5, 'x', 'y'), swap(0, 5, 'x', 'z', refusal('Invalid'))]],
  ['nothing after a delete', [at(0, 1, 'delete'), at(2, 3, 'list'), get(4, 5, undefined, refusal('NotFound'))]],
])('linearizable: %s', (_, operations) => expect(isLinearizable(...operations)).toBe(true));

test.each([
  ['a stale read', [write(0, 1, 'y'), get(2, 3, 'x')]],
  ['a read that goes back', [write(0, 9, 'y'), get(1, 2, 'y'), get(3, 4, 'x')]],
  ['an unknown write that is seen and then lost', [write(0, 1, 'y', unknown), get(2, 3, 'y'), get(4, 5, 'x')]],
  ['a read of a write that is yet to be sent', [get(0, 1, 'y'), write(2, 3, 'y', unknown)]],
  ['a read of a refused write', [write(0, 1, 'y', refusal('ServiceUnavailable')), get(2, 3, 'y')]],
  ['both swaps of two', [swap(0, 5, 'x', 'y'), swap(0, 5, 'x', 'z')]],
  ['a swap that fails for no reason', [swap(0, 1, 'x', 'y', refusal('Invalid'))]],
  ['a second create', [at(0, 1, 'create', { value: 'y' })]],
  ['a list of what has been deleted', [at(0, 1, 'delete'), at(2, 3, 'list', { read: 'x' })]],
])('not linearizable: %s', (_, operations) => expect(isLinearizable(...operations)).toBe(false));

test('what happened in one order is linearizable, however long before and after it was asked and answered', () => {
  const step = fc.record({ isWrite: fc.boolean(), isLost: fc.boolean(), before: fc.nat(5), after: fc.nat(5) });
  const property = fc.property(fc.array(step, { maxLength: 25 }), (steps) => {
    let held = 'x';
    const operations = steps.map(({ isWrite, isLost, before, after }, index) => {
      const times = [index + 5 - before, index + 5 + after];
      return isWrite ? write(...times, (held = `v${index}`), isLost && unknown) : get(...times, held);
    });
    expect(isLinearizable(...operations)).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});
