import { matchesLabels, parseLabelSelector } from '@flotilla/kube';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bitsRequiredBy } from './label-bits.ts';
import { SortedEntries } from './sorted-entries.ts';

function filterFor(text) {
  const [selector, tested] = [parseLabelSelector(text), []];
  const test = (entry) => tested.push(entry) > 0 && matchesLabels(selector, entry.packed.labels);
  return { bits: bitsRequiredBy(selector.matchExpressions), test, tested };
}

const labels = fc.dictionary(fc.constantFrom('a', 'b'), fc.constantFrom('', '1', '2'));
const write = fc.record({
  namespace: fc.constantFrom('x', 'y'),
  name: fc.constantFrom('p', 'q', 'r'),
  labels: fc.option(labels, { freq: 4 }),
});
const selector = fc.constantFrom('', 'a', '!a', 'a=', 'a=1', 'a!=1', 'a in (1,2)', 'a notin (1)', 'a>1', 'a=1,b=2');

test('after any writes, a query finds what its selector matches, in order', () => {
  const property = fc.property(fc.array(write, { maxLength: 40 }), selector, (writes, text) => {
    const [sorted, entries] = [new SortedEntries(), new Map()];
    for (const { namespace, name, labels } of writes) {
      const key = `${namespace}/${name}`;
      const existing = entries.get(key);
      if (existing && labels) sorted.update(existing, { labels });
      else if (existing && entries.delete(key)) sorted.remove(existing);
      else if (labels) sorted.add(entries.set(key, { namespace, name, packed: { labels } }).get(key));
    }
    const all = [...entries.keys()].sort().map((key) => entries.get(key));
    expect([...sorted.matching(filterFor(text))]).toEqual(all.filter(filterFor(text).test));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each(['app=app-7', 'canary'])('a query for %s reads few of the other entries', (text) => {
  const [sorted, filter] = [new SortedEntries(), filterFor(text)];
  for (let index = 0; index < 1000; index++) {
    const labels = { app: `app-${index}`, tier: 'web', ...(index === 7 && { canary: 'true' }) };
    sorted.add({ namespace: 'shop', name: `pod-${index}`, packed: { labels } });
  }
  expect([...sorted.matching(filter)].map(({ name }) => name)).toEqual(['pod-7']);
  expect(filter.tested.length).toBeLessThan(100);
});
