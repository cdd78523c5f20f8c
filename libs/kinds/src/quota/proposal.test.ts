import { expect, test } from 'vitest';
import { proposing } from './proposal.ts';

test('more replicas are only proposed if the copies would take their number from the template', () => {
  const spec = { replicas: 2, replicaRequirements: {}, clusters: [{ name: 'a', replicas: 2 }] };
  const proposed = (replicas, ignoresShares) =>
    proposing({ metadata: {}, spec }, { ...spec, replicas }, [{ spec: { overall: { pods: 4 } } }], { ignoresShares });
  expect(proposed(9, true)).toMatchObject({ replicas: 2, pendingResize: { replicas: 9 } });
  expect([proposed(1, true), proposed(9, false)]).toEqual([undefined, undefined]);
});
