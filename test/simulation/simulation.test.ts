import { Mark } from '@flotilla/kinds/work';
import { expect, test } from 'vitest';
import { dispatchedAmong } from '../support/services.ts';
import { reportOf, simulate } from './simulate.ts';

const anchorOn = (member) => member.list('deployments').find(({ metadata }) => metadata.name === 'anchor');

test('a seed gives the same run each time, and another seed another', async () => {
  const outcomeOf = ({ story, members, database }) => [story, members.map(({ log }) => log), database.contents];
  const [first, again, other] = [await simulate(7), await simulate(7), await simulate(8)];
  expect(outcomeOf(again)).toEqual(outcomeOf(first));
  expect(other.story).not.toEqual(first.story);
});

test.each([
  [
    'a deletion of what is wanted',
    ({ members: [a] }) => a.serve('DELETE', '/apis/apps/v1/namespaces/shop/deployments/anchor', { preconditions: {} }),
    'Deployment.apps/shop/anchor on a was deleted while it was wanted',
  ],
  [
    'a copy that differs',
    ({ members: [a] }) => a.put('deployments', { ...anchorOn(a), spec: { ...anchorOn(a).spec, replicas: 50 } }),
    'Deployment.apps/shop/anchor on a is [50,',
  ],
  [
    'a copy too many',
    ({ members: [a] }) =>
      a.put('deployments', { ...anchorOn(a), metadata: { ...anchorOn(a).metadata, name: 'stray' } }),
    'Deployment.apps/shop/stray on a is wanted by no binding',
  ],
  [
    'a generation that is not observed',
    ({ get, apply }) =>
      apply({ ...get({ kind: 'Deployment', metadata: { namespace: 'shop', name: 'anchor' } }), status: {} }),
    'anchor has observed generation undefined',
  ],
])('the checks find %s, and say how to replay it', async (_, meddle, expected) => {
  const [first] = reportOf(2, await simulate(2, meddle));
  expect(first).toContain(expected);
  expect(first).toContain('npm run simulate -- --seed 2');
});

test('the checks find a part of an unproved revision on a later stage', async () => {
  const leak = ({ members: [, , c] }) =>
    c.put('configmaps', { ...c.list('configmaps')[0], data: { version: 'untried' } });
  const [first] = reportOf(4, await simulate(4, leak));
  expect(first).toMatch(/c has settings\S* of version untried, which is unproved on a/);
});

test('the checks find a slice too many on a consumer', async () => {
  const stray = ({ members }) => {
    const [[a], [copy]] = [members, dispatchedAmong(members.flatMap((member) => member.list('endpointslices')))];
    const labels = { ...copy.metadata.labels, 'kubernetes.io/service-name': 'api', [Mark.workId]: 'unknown' };
    a.put('endpointslices', { ...copy, metadata: { namespace: 'shop', name: 'stray', labels } });
  };
  expect(reportOf(12, await simulate(12, stray))).toEqual([expect.stringMatching(/a has .*"stray"/)]);
});

test('a copy that is slow to be deleted, and still has load, does not lower the count', async () => {
  expect((await simulate(208)).violations).toEqual([]);
});
