import { Readable } from 'node:stream';
import { Scope } from '@flotilla/base';
import { expect, test } from 'vitest';
import { accessReviews } from './reviews.ts';

const [cluster, ann] = [{ metadata: { name: 'a', uid: '1' } }, { name: 'ann', groups: ['dev'] }];
const listing = { verb: 'list', group: '', resource: 'pods', namespace: 'shop' };

function reviewing(statusCode, text) {
  const seen = { now: 0, requests: 0 };
  const ports = { clock: { monotonic: () => seen.now, after: () => () => undefined }, tasks: new Scope() };
  const request = async () => (seen.requests++, { statusCode, body: Readable.from([text]) });
  return { seen, review: accessReviews(ports, { request }) };
}

test('an answer serves the same question for a few seconds, and no other', async () => {
  const { seen, review } = reviewing(201, '{"status":{"allowed":true}}');
  expect(await Promise.all([review(cluster, ann, listing), review(cluster, ann, listing)])).toEqual([true, true]);
  expect(seen.requests).toBe(1);
  await review({ metadata: { name: 'a', uid: '2' } }, ann, listing);
  await review(cluster, { ...ann, groups: [] }, listing);
  await review(cluster, ann, { ...listing, namespace: undefined });
  seen.now = 5000;
  await review(cluster, ann, listing);
  expect(seen.requests).toBe(5);
});

test.each([
  [201, '{"status":{"allowed":"true"}}', false],
  [403, '{"status":{"allowed":true}}', false],
  [500, '{"status":{"allowed":true}}', 'fails'],
  [200, '<html>', 'fails'],
])('%i %s gives no right', async (code, text, outcome) => {
  expect(
    await reviewing(code, text)
      .review(cluster, ann, listing)
      .catch(() => 'fails'),
  ).toBe(outcome);
});
