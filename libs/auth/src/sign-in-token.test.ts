import { expect, test } from 'vitest';
import { holderOfSignInToken, newSignInToken } from './sign-in-token.ts';

const ann = { name: 'ann', groups: ['shop'], expiresAt: 1000 };
const token = newSignInToken(ann, 'key');

test('it names its user until it expires', () => {
  let now = 999;
  const holder = holderOfSignInToken(token, 'key', () => now);
  expect(holder).toMatchObject({ name: 'ann', groups: ['shop', 'system:authenticated'] });
  now++;
  expect(holder?.isStillValid?.()).toBe(false);
  expect(() => holderOfSignInToken(token, 'key', () => now)).toThrow('the token expired at 1970-01-01T00:00:01Z');
});

test("it is void with other claims, or once the admin's token has changed", () => {
  const [, claims] = newSignInToken({ ...ann, name: 'bob' }, 'key').split('.');
  expect(holderOfSignInToken(token.replace(/\..*\./, `.${claims ?? ''}.`), 'key', () => 0)).toBeUndefined();
  expect(holderOfSignInToken(token, 'another key', () => 0)).toBeUndefined();
});
