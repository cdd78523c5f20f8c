import { conditionOf } from '@flotilla/kube';
import { expect, test } from 'vitest';
import { planCredentials } from './plan.ts';
import { expiringTokenIn } from './token.ts';

const HOUR_MS = 3_600_000;
const cluster = { metadata: { name: 'east', uid: 'c' }, spec: {} };
const RENEWED = { 'flotilla.dev/token-lifetime': '24h' };

/** Issued at one hour past the epoch, to last three more. */
function tokenWith(annotations, claims) {
  const payload = { sub: 'system:serviceaccount:a:b', iat: 3600, exp: 4 * 3600, ...claims };
  const token = `header.${Buffer.from(JSON.stringify(payload)).toString('base64url')}.signature`;
  return expiringTokenIn(cluster, {
    metadata: { namespace: 'n', name: 's', annotations },
    data: { token: btoa(token) },
  });
}

test('a token is due after a third of the life that the member gave it', () => {
  expect(tokenWith(RENEWED)).toMatchObject({
    dueAt: 2 * HOUR_MS,
    renewal: { account: { namespace: 'a', name: 'b' }, lifetimeMs: 24 * HOUR_MS },
  });
  expect(tokenWith(RENEWED, { exp: undefined })).toBeUndefined();
});

test.each([
  ['renews itself', tokenWith(RENEWED), 1, 'False SelfRenewing', 2],
  ['could not be renewed', { ...tokenWith(RENEWED), failure: 'forbidden' }, 2, 'True RenewalFailed', 4],
  ['could not be renewed', { ...tokenWith(RENEWED), failure: 'forbidden' }, 4, 'True Expired', Infinity],
  ["is someone else's", tokenWith(), 2, 'False NotYetDue', 3],
  ["is someone else's", tokenWith(), 3, 'True NotRenewable', 4],
  ["is a user's", tokenWith(RENEWED, { sub: 'ann' }), 3, 'True NotRenewable', 4],
])('a token that %s', (_, token, hour, expected, nextHour) => {
  const { updated, againAt, effects } = planCredentials(cluster, [token], hour * HOUR_MS);
  const { status, reason } = conditionOf(updated, 'CredentialsExpiring');
  expect([`${status} ${reason}`, againAt, effects.length]).toEqual([
    expected,
    nextHour * HOUR_MS,
    status === 'True' ? 2 : 1,
  ]);
  expect(updated.status.credentials).toEqual({ expirationTime: '1970-01-01T04:00:00Z' });
  expect(planCredentials(updated, [], 0).updated.status).toEqual({ conditions: [] });
});
