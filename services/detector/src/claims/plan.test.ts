import { withClaim } from '@flotilla/kinds/propagation-policy';
import { withMetadata } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { expect, test } from 'vitest';
import { release } from './plan.ts';

const policy = {
  kind: 'PropagationPolicy',
  metadata: { namespace: 'shop', name: 'web', labels: { 'propagationpolicy.karmada.io/permanent-id': 'id' } },
};
const template = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: 'shop', name: 'web' } };

test.each(['labels', 'annotations'])('a release takes off the marks that an edit of all the %s has left', (field) => {
  const object = withMetadata(withClaim(template, policy), { [field]: { team: 'shop' } });
  const [{ draft }] = release({ kind: builtIn.ConfigMap, object }, undefined);
  expect(draft.metadata).toEqual({ ...template.metadata, [field]: { team: 'shop' } });
});
