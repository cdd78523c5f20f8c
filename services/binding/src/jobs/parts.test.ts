import { expect, test } from 'vitest';
import { newParts } from './parts.ts';

function completionsFor(replicaSchedulingType, shares, more = {}) {
  const job = { apiVersion: 'batch/v1', kind: 'Job', spec: { completions: 10, ...more } };
  const clusters = Object.entries(shares).map(([name, replicas]) => ({ name, replicas }));
  const spec = { resource: {}, replicas: 3, clusters, placement: { replicaScheduling: { replicaSchedulingType } } };
  return Object.fromEntries(newParts({ spec }, job, []).map(({ cluster, completions = 10 }) => [cluster, completions]));
}

test.each([
  ['Divided', { a: 2, b: 1 }, { a: 7, b: 3 }],
  ['Divided', { a: 1, b: 1, c: 1 }, { a: 4, b: 3, c: 3 }],
  ['Duplicated', { a: 3, b: 3 }, { a: 10, b: 10 }],
])('a Job that is %s as %j completes %j', (type, shares, expected) => {
  expect(completionsFor(type, shares)).toEqual(expected);
});

test('an Indexed Job that a client has divided runs whole where its share is largest', () => {
  expect(completionsFor('Divided', { a: 1, b: 2 }, { completionMode: 'Indexed' })).toEqual({ b: 10 });
});
