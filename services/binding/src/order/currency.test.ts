import { expect, test } from 'vitest';
import { isBehind } from './currency.ts';

const resource = { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'shop', name: 'settings' };

function cachesWith(snapshot, ...contents) {
  const history = { release: { key: 'shop/shop' }, revisions: contents.map((value) => ({ template: { value } })) };
  return { templates: { find: () => undefined }, templateOf: () => snapshot, historyOf: () => history };
}

test('an object of a release that is edited back to an earlier content is behind until that is its last', () => {
  const [binding, first, second] = [{ metadata: {}, spec: { resource } }, { data: 1 }, { data: 2 }];
  expect(isBehind(binding, cachesWith(first, first, second))).toBe(true);
  expect(isBehind(binding, cachesWith(first, second, first))).toBe(false);
});
