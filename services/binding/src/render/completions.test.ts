import { expect, test } from 'vitest';
import { withCompletionsOn } from './completions.ts';

const job = { apiVersion: 'batch/v1', kind: 'Job', spec: { completions: 10 } };

test.each([
  ['Divided', { a: 2, b: 1 }, [7, 3]],
  ['Divided', { a: 1, b: 1, c: 1 }, [4, 3, 3]],
  ['Duplicated', { a: 3, b: 3 }, [10, 10]],
])('a Job that is %s as %j completes %j', (replicaSchedulingType, shares, expected) => {
  const clusters = Object.entries(shares).map(([name, replicas]) => ({ name, replicas }));
  const spec = { resource: {}, replicas: 3, clusters, placement: { replicaScheduling: { replicaSchedulingType } } };
  expect(clusters.map(({ name }) => withCompletionsOn(name, job, { spec }).spec.completions)).toEqual(expected);
});
