import { expect, test } from 'vitest';
import { builtIn } from '../built-in/index.ts';
import { conform } from './conform.ts';

test("in a built-in kind, a null in a map or a list is Go's zero, and any other null is no field", () => {
  const container = { name: 'a', image: null, args: ['x', null], resources: { limits: { cpu: null } } };
  const pod = { metadata: { labels: { blank: null } }, spec: { containers: [container] } };
  expect(conform(pod, builtIn.Pod.schema).value).toEqual({
    metadata: { labels: { blank: '' } },
    spec: { containers: [{ name: 'a', args: ['x', ''], resources: { limits: { cpu: '0' } } }] },
  });
});

test.each([
  [{}, {}],
  [{ nullable: true }, { key: null }],
  [{ default: 'usual' }, { key: 'usual' }],
])("in a custom kind's map of strings that are %j, a null gives %j", (more, expected) => {
  const schema = { type: 'object', additionalProperties: { type: 'string', ...more } };
  expect(conform({ key: null }, schema).value).toEqual(expected);
});
