import { expect, test } from 'vitest';
import { familyOf, mergedRanges } from './addresses.ts';

test.each([
  ['10.0.0.1', 'IPv4'],
  ['fd00::1', 'IPv6'],
  ['10.1', undefined],
  ['010.0.0.1', undefined],
  ['fe80::1%eth0', undefined],
])('%s is %s', (text, family) => expect(familyOf(text)).toBe(family));

test.each([
  ['10.0.3.0/24 10.0.1.0/24 10.0.0.0/24 10.0.2.0/24', '10.0.0.0/22'],
  ['10.0.1.0/24 10.0.2.0/24', '10.0.1.0/24 10.0.2.0/24'],
  ['10.0.5.0/24 10.0.0.0/16 nonsense 10.0.0.0/24', '10.0.0.0/16'],
  ['fd00:0:0:1::/64 10.0.0.0/24 fd00::/64', '10.0.0.0/24 fd00::/63'],
])('%s merge into %s', (given, expected) => {
  expect(mergedRanges(given.split(' ')).map(({ cidr }) => cidr)).toEqual(expected.split(' '));
});
