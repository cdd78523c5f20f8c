import { differencesOf } from '@flotilla/base/json';
import { expect, test } from 'vitest';
import { planOf, sectionsOf } from './print.ts';

function linesFor(before: unknown, after: unknown): string[] {
  const workload = { apiVersion: 'v1', kind: 'ConfigMap', name: 'a' };
  const clusters = [{ name: 'east', change: 'change', differences: differencesOf(before, after) }] as const;
  const [section] = sectionsOf(planOf([{ workload, clusters }], []));
  return String(section)
    .split('\n')
    .slice(2)
    .map((line) => line.trim());
}

test('long values are shown where they differ', () => {
  const around = (middle: string) => ({ text: 'a'.repeat(200) + middle + 'z'.repeat(200) });
  expect(linesFor(around('old'), around('new'))).toEqual([expect.stringMatching(/^text: …a+oldz+… → …a+newz+…$/)]);
});

test('an item that is put into a list is shown alone, and its neighbours by what changes in them', () => {
  const [a, b] = [{ name: 'A', value: '1' }, { name: 'B' }];
  expect(linesFor({ env: [a] }, { env: [b, { ...a, value: '2' }] })).toEqual([
    'env[0]: (none) → {"name":"B"}',
    'env[1].value: "1" → "2"',
  ]);
});
