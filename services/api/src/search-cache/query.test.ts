import { parseFieldSelector } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { expect, test } from 'vitest';
import { cacheQueryOf } from './query.ts';

const queryOf = (kind, path, options) =>
  cacheQueryOf(builtIn[kind], { name: '', ...path }, new URLSearchParams(options), (name) => name === 'east');

test.each(['web', 'a\\', 'a\\,b', '=a', 'a,metadata.name!=b'])('the right to %s selects that name alone', (name) => {
  const query = queryOf('Pod', { namespace: 'shop', name }, { fieldSelector: 'spec.nodeName!=x\\' });
  expect(query.actionIn('shop')).toMatchObject({ verb: 'get', name });
  expect(parseFieldSelector(query.fieldSelector)).toEqual([
    { path: ['metadata', 'name'], equal: true, value: name },
    { path: ['spec', 'nodeName'], equal: false, value: 'x\\' },
  ]);
});

test.each([
  ['Pod', { name: 'web' }, {}, { verb: 'list', name: 'web' }],
  ['Pod', { namespace: 'shop', name: 'east:web' }, {}, { verb: 'get', namespace: 'shop', name: 'web' }],
  ['Pod', {}, { fieldSelector: 'metadata.name!=web' }, { verb: 'list' }],
  ['Namespace', { name: 'shop' }, {}, { verb: 'get', namespace: 'shop', name: 'shop' }],
])('a %s at %j with %j takes the right %j', (kind, path, options, action) => {
  const resource = builtIn[kind].plural;
  expect(queryOf(kind, path, options).actionIn(path.namespace)).toEqual({ group: '', resource, ...action });
});

test('a namespace in the path gives no right to a kind that has none', () => {
  expect(() => queryOf('Node', { namespace: 'shop' })).toThrow('nodes have no namespace');
});
