// What the tests know of every recorded fleet. A later release may add objects, and must keep these.
import * as make from '../support/objects.ts';

export const SHOP = 'shop';
export const PASSWORD = 'for-tests-only';
/** JSON.parse would round it. */
export const BIG_INTEGER = '9007199254740993';

export const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { namespace: SHOP, name: 'database' } };
const poolNamed = (name, spec) => ({
  apiVersion: 'example.com/v1',
  kind: 'Pool',
  metadata: { namespace: SHOP, name },
  spec,
});
/** Divided between member1 and member2 by Lua scripts. */
export const pool = poolNamed('workers', { size: 4 });
/** No policy selects it. Its `spec.seed` is BIG_INTEGER. */
export const idlePool = poolNamed('idle');

/** Its rollout from app:1 to app:2 is paused in the second stage, which has reached member2 and not member3. */
export const web = make.deployment(SHOP, 'web', 3);
export const imageOf = (deployment) => deployment.spec.template.spec.containers[0].image;

export const cartSettings = make.configMap(SHOP, 'cart');
/** Being evicted from member3, with its ConfigMap. Its replacement on member1 is not ready yet. */
export const cart = make.mounting(make.deployment(SHOP, 'cart', 2), cartSettings);
