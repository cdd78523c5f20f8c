import { expect, test } from 'vitest';
import { proposing } from './proposal.ts';

test('more replicas are only proposed if the copies would take their number from the template', () => {
  const spec = { replicas: 2, replicaRequirements: {}, clusters: [{ name: 'a', replicas: 2 }] };
  const proposed = (replicas, ignoresShares) =>
    proposing({ metadata: {}, spec }, { ...spec, replicas }, [{ spec: { overall: { pods: 4 } } }], { ignoresShares });
  expect(proposed(9, true)).toMatchObject({ replicas: 2, pendingResize: { replicas: 9 } });
  expect([proposed(1, true), proposed(9, false)]).toEqual([undefined, undefined]);
});

test('a proposal that waits stays when the shares that called for it have gone, and goes once it is admitted', () => {
  const sized = (replicas, cpu) => ({ replicas, replicaRequirements: { resourceRequest: { cpu } } });
  const [before, after] = [sized(1, '2'), sized(6, '1')];
  const proposed = (spec) =>
    proposing({ metadata: {}, spec }, { ...spec, ...after }, [{ spec: { overall: { cpu: 4 } } }]);
  const waiting = proposed({ ...before, clusters: [{ name: 'a', replicas: 1 }] });
  expect(waiting).toMatchObject({ ...before, pendingResize: after });
  expect(proposed({ ...waiting, clusters: [] })).toEqual({ ...waiting, clusters: [] });
  expect(proposed({ ...waiting, ...after })).toBeUndefined();
});
