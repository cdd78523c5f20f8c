import { formatLabelSelector, matchesLabels, parseLabelSelector } from '@flotilla/kube';
import { expect, test } from 'vitest';

const LABELS = { a: { tier: 'web', n: '1' }, b: { tier: 'db', n: '5' }, c: { tier: '' }, d: undefined };
const chosenBy = (text) =>
  Object.keys(LABELS)
    .filter((name) => matchesLabels(parseLabelSelector(text), LABELS[name]))
    .join('');

test.each(
  Object.entries({
    '': 'abcd',
    'tier = web': 'a',
    'tier!=web': 'bcd',
    'tier=': 'c',
    tier: 'abc',
    '! tier': 'd',
    'tier in (web, db),n==5': 'b',
    'tier notin (db)': 'acd',
    'n>1': 'b',
    'n<5': 'a',
    toString: '',
  }),
)('"%s" chooses "%s"', (text, expected) => {
  expect(chosenBy(text)).toBe(expected);
});

test.each(['tier in (web', 'a b', 'a,,b', '=web', 'n>x', 'a=b=c', 'é=1'])('"%s" is refused', (text) => {
  expect(() => parseLabelSelector(text)).toThrow('labelSelector: cannot read');
});

test('a selector is written as it is read', () => {
  const text = 'tier notin (a,b),n,!x';
  expect(formatLabelSelector({ ...parseLabelSelector(text), matchLabels: { app: 'web' } })).toBe(`app=web,${text}`);
});
