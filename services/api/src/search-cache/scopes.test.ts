import { pause, Scope } from '@flotilla/base';
import { ManualClock } from '@flotilla/base/testing';
import { Cluster } from '@flotilla/kinds/cluster';
import { builtIn } from '@flotilla/kube/built-in';
import { expect, test } from 'vitest';
import { cacheQueryOf } from './query.ts';
import { cacheScopes } from './scopes.ts';

test('a distant member reviews 200 namespaces in time', async () => {
  const [clock, { signal }] = [new ManualClock(), new Scope()];
  const namespaces = Array.from({ length: 200 }, (_, index) => `team-${100 + index}`);
  const far = { metadata: { name: 'far' }, spec: {}, status: { conditions: [{ type: 'Ready', status: 'True' }] } };
  const resourceSelectors = namespaces.map((namespace) => ({ apiVersion: 'v1', kind: 'Pod', namespace }));
  const cache = { view: (kind) => ({ values: () => [kind === Cluster ? far : { spec: { resourceSelectors } }] }) };
  const review = (_cluster, _caller, { namespace }) => pause(clock, 100, signal).then(() => namespace > 'team-297');
  const query = cacheQueryOf(builtIn.Pod, { name: '' }, new URLSearchParams(), () => false);

  let answer;
  void cacheScopes({ cache, clock }, review)(query, { groups: [] }, () => true, signal).then((one) => (answer = one));
  await expect.poll(() => (clock.advance(100), answer), { interval: 1 }).toBeDefined();
  expect(answer).toEqual({
    scopes: [{ cluster: 'far', namespaces: ['team-298', 'team-299'] }],
    gaps: [{ cluster: 'far', reason: 'refused' }],
  });
});
