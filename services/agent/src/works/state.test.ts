import { parseKey } from '@flotilla/kube';
import { toJsonBytes } from '@flotilla/rpc/agent';
import { expect, test } from 'vitest';
import { State } from './state.ts';

const KEY = 'karmada-es-edge/web';

function sending(generation, digest, status) {
  const work = {
    kind: 'Work',
    metadata: { namespace: 'karmada-es-edge', name: 'web', uid: 'u', generation },
    spec: { digest },
    status,
  };
  return { works: [{ name: 'web', digest, work: toJsonBytes(work) }] };
}
const applied = (observedGeneration) => ({ conditions: [{ type: 'Applied', observedGeneration }] });

test('an edit of a Work that is saved is not delivered until it is saved too', () => {
  const state = new State('edge');
  state.receive(sending(1, 'a'));
  expect(state.held(KEY).digest).toBe('a');
  state.isSaved = () => true;
  state.receive(sending(2, 'b'));
  state.receive(sending(3, 'c'));
  state.promote(KEY, 'b');
  expect([state.held(KEY).digest, state.digests()]).toEqual(['a', { web: 'c' }]);
  state.promote(KEY, 'c');
  expect(state.held(KEY).digest).toBe('c');
});

test("a held Work keeps the agent's status, which says nothing of another spec with the same generation", () => {
  const state = new State('edge');
  state.receive(sending(1, 'a', applied(1)));
  state.receive(sending(2, 'b', applied(0)));
  expect(state.works.get(KEY).status).toEqual(applied(1));
  state.report(state.works.get(KEY), applied(2), false);
  state.receive(sending(2, 'restored', applied(2)));
  expect(state.works.get(KEY).status).toEqual(applied(undefined));
});

test('a Work whose deletion was lost is no longer withdrawn, though that ended while it waited to be saved', () => {
  const state = new State('edge');
  const key = state.keyOf('web');
  const work = { metadata: { ...parseKey(key), uid: 'uid' }, spec: {} };
  state.isSaved = () => true;
  state.receive({ works: [{ name: 'web', digest: 'live', work: toJsonBytes(work) }] });
  state.withdrawals.set(state.keyOf('uid'), work);
  expect(state.isWithdrawn(work)).toBe(true);
  state.promote(key, 'live');
  expect(state.isWithdrawn(work)).toBe(false);
});
