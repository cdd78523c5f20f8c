import { expect, test } from 'vitest';
import { linesAfter, MAX_BYTES, MAX_LINES } from './log.ts';

const at = (rest) => `2030-01-01T10:00:${rest}`;
const textsOf = (reply, after) => linesAfter(reply, after).lines.map(({ text }) => text);

test('only newer lines come, to the nanosecond and in any zone', () => {
  const reply = `${at('01.5Z')} a\n${at('01.500000001Z')} b\n2030-01-01T11:00:01.4+01:00 c\n${at('02Z')} \n`;
  expect(textsOf(reply)).toEqual(['a', 'b', 'c', '']);
  expect(textsOf(reply, at('01.500Z'))).toEqual(['b', '']);
});

test("colours go, long lines are cut, and the kubelet's own words stay", () => {
  expect(textsOf(`${at('01Z')} \x1b[31mred\x1b[0m\r\n${at('02Z')} ${'x'.repeat(5000)}\nthe log is gone`)).toEqual([
    'red',
    `${'x'.repeat(4096)}...`,
    'the log is gone',
  ]);
});

test('a reply that is full says so, and half a line waits for the next', () => {
  const lines = (count) => `${at('02Z')} a\n`.repeat(count);
  expect([MAX_LINES - 1, MAX_LINES].map((count) => linesAfter(lines(count), at('01Z')).skipped)).toEqual([false, true]);
  expect(textsOf(`${lines(1)}${at('03Z')} `.padEnd(MAX_BYTES, 'b'))).toEqual(['a']);
});
