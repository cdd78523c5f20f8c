import { expect, test } from 'vitest';
import { expiryOf } from './plan.ts';

const lastTransitionTime = '1970-01-01T00:01:00Z';
const PROTECTED = { 'resourcetemplate.karmada.io/deletion-protected': 'Always' };

test.each([
  ['Complete', 30, {}, 90_000],
  ['Failed', 0, {}, 60_000],
  ['Suspended', 30, {}, Infinity],
  ['Complete', undefined, {}, Infinity],
  ['Complete', 30, PROTECTED, Infinity],
])(
  'a Job that is %s, with a TTL of %s and the labels %j, expires at %d',
  (type, ttlSecondsAfterFinished, labels, expiry) => {
    const status = { conditions: [{ type, status: 'True', lastTransitionTime }] };
    expect(expiryOf({ metadata: { labels }, spec: { ttlSecondsAfterFinished }, status })).toBe(expiry);
  },
);
