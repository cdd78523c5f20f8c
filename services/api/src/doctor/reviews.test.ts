import { expect, test, vi } from 'vitest';
import { neededRights, scopesOf } from './needs.ts';
import { findDenied, MAX_REVIEWS } from './reviews.ts';

const apiEnablements = [{ groupVersion: 'apps/v1', resources: [{ name: 'deployments', kind: 'Deployment' }] }];
const push = { spec: { syncMode: 'Push' }, status: { apiEnablements } };
const limited = { spec: { syncMode: 'Pull' }, status: { apiEnablements, agent: { namespaces: ['shop', 'docs'] } } };
const deploymentIn = (namespace) => ({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { namespace } });
const manyDeployments = Array.from({ length: 500 }, (_, index) => deploymentIn(`n${index}`));

async function ask(cluster, manifests, allows) {
  const review = vi.fn((right) => Promise.resolve(allows(right)));
  const found = await findDenied(scopesOf(cluster), () => neededRights(cluster, manifests, []), review);
  return { ...found, reviews: review.mock.calls.length };
}

test('a member that grants everything is asked once', async () => {
  expect(await ask(push, manyDeployments, () => true)).toEqual({ denied: [], unasked: 0, reviews: 1 });
});

test('an agent with some namespaces needs nothing outside them', async () => {
  const manifests = ['shop', 'docs', 'other'].map(deploymentIn);
  const { denied } = await ask(limited, manifests, ({ namespace }) => namespace === 'shop');
  expect([...new Set(denied.map(({ namespace }) => namespace))]).toEqual(['docs']);
});

test('rights for a whole resource settle every namespace', async () => {
  const found = await ask(push, manyDeployments, ({ resource }) => resource !== '*');
  expect(found).toMatchObject({ denied: [], unasked: 0 });
});

test('past the limit, rights are counted as not asked, and not as granted', async () => {
  const { denied, unasked, reviews } = await ask(push, manyDeployments, () => false);
  expect([reviews, denied.length + unasked]).toEqual([MAX_REVIEWS, neededRights(push, manyDeployments, []).length]);
  expect(unasked).toBeGreaterThan(0);
});
