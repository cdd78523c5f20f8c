import { policyKindOf } from '@flotilla/kinds/propagation-policy';
import { expect, test } from 'vitest';
import { newBindingName } from '../bindings.ts';
import { choosePolicy } from './matching.ts';

const template = {
  apiVersion: 'example.com/v2',
  kind: 'App',
  metadata: { namespace: 'shop', name: 'web', labels: { tier: 'web' } },
};
const [byName, byLabel] = [{ name: 'web' }, { labelSelector: { matchLabels: { tier: 'web' } } }];
const always = (priority) => ({ priority, preemption: 'Always' });

const policyIn =
  (namespace) =>
  (name, selector = byName, spec = {}, metadata = {}) => ({
    metadata: { namespace, name, labels: { [policyKindOf({ namespace }).marks.id]: name }, ...metadata },
    spec: { resourceSelectors: [{ apiVersion: 'example.com/v2', kind: 'App', namespace, ...selector }], ...spec },
  });
const [pp, cpp] = [policyIn('shop'), policyIn(undefined)];

test.each([
  ['a namespaced policy beats a cluster-wide one', [cpp('a', byName, { priority: 9 }), pp('b', {})], undefined, 'b'],
  ['then priority', [pp('a'), pp('b', {}, { priority: 1 })], undefined, 'b'],
  ['then a name beats labels', [pp('a', byLabel), pp('b')], undefined, 'b'],
  ['and labels beat a kind', [pp('a', {}), pp('b', byLabel)], undefined, 'b'],
  ['then the first name', [pp('b'), pp('a')], undefined, 'a'],
  [
    'any served version matches',
    [pp('a', { apiVersion: 'example.com/v0' }), pp('b', { apiVersion: 'example.com/v1' })],
    undefined,
    'b',
  ],
  ['another namespace does not', [cpp('a', { namespace: 'other' })], undefined, undefined],
  [
    'a holder keeps it from a better policy that does not preempt',
    [pp('a', {}), pp('b', byName, { priority: 9 })],
    'a',
    'a',
  ],
  ['and from one of equal priority that does', [pp('a', byName, always(4)), pp('b', byName, always(4))], 'b', 'b'],
  ['and from any cluster-wide one', [pp('a'), cpp('b', byName, always(9))], 'a', 'a'],
  [
    'a namespaced policy preempts a cluster-wide one',
    [cpp('a', byName, { priority: 9 }), pp('b', byName, always(0))],
    'a',
    'b',
  ],
  [
    'the highest that preempts wins',
    [pp('a'), pp('b', byName, always(1)), pp('c', byName, always(2)), pp('d', byName, { priority: 3 })],
    'a',
    'c',
  ],
  ['a holder that no longer selects it loses it', [pp('a', { name: 'other' }), cpp('b')], 'a', 'b'],
  ['so does one that is being deleted', [pp('a', byName, {}, { deletionTimestamp: 'now' })], 'a', undefined],
])('%s', (_, policies, holderId, winner) => {
  const subject = { template, apiVersions: ['example.com/v1', 'example.com/v2'] };
  expect(choosePolicy(subject, policies, holderId).winner?.metadata.name).toBe(winner);
});

test("a binding has Karmada's name where that is legal and free", () => {
  const nameFor = (name, isTaken = false) => newBindingName({ ...template, metadata: { name } }, () => isTaken).name;
  expect(nameFor('system:Web')).toBe('system.web-app');
  expect(nameFor('web', true)).toMatch(/^web-app-[0-9a-f]{16}$/);
  expect(nameFor('team::reader')).toMatch(/^team-reader-app-[0-9a-f]{16}$/);
  expect(nameFor('n'.repeat(253))).toHaveLength(253);
});
