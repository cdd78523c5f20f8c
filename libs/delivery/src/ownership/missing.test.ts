import { expect, test } from 'vitest';
import { missingFields } from './missing.ts';

const cache = (spec) => ({ apiVersion: 'example.com/v1', kind: 'Cache', metadata: { name: 'a' }, spec });

test('fields that the copy lacks are named, also inside items, unless they are blank or ignored', () => {
  const sent = cache({ size: 1, keep: 'week', off: false, blank: {}, skip: 1, tiers: [{ name: 'hot', ttl: 5 }] });
  const copy = cache({ size: '1', added: 2, tiers: [{ name: 'injected' }, { name: 'hot' }] });
  expect(missingFields(sent, copy, ['spec.skip'])).toEqual([
    { field: 'spec.keep', isZero: false },
    { field: 'spec.off', isZero: true },
    { field: 'spec.tiers[0].ttl', isZero: false },
  ]);
});

test('a field that Kubernetes converts is not missing', () => {
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' } };
  expect(missingFields({ ...secret, stringData: { a: '1' } }, { ...secret, data: { a: 'MQ==' } }, [])).toEqual([]);
});
