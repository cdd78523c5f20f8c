import { expect, test } from 'vitest';
import { encodeReport, roundRobin, presenceLease } from './replicas.ts';

const at = (...addresses) =>
  addresses.map((address) => ({
    name: presenceLease('interpreter', address),
    holder: { id: address, note: encodeReport({ address }) },
  }));

test('a rotation follows the leases, and outlasts a moment with none', () => {
  let leases = at('a:1', 'b:1');
  const next = roundRobin('interpreter', () => leases);
  const two = () => [next(), next()].sort();
  expect(two()).toEqual(['a:1', 'b:1']);
  leases = [];
  expect(two()).toEqual(['a:1', 'b:1']);
  leases = at('b:1');
  expect(two()).toEqual(['b:1', 'b:1']);
});

test('a rotation that has never known a replica says so', () => {
  expect(roundRobin('interpreter', () => [])).toThrow('no interpreter is running');
});
