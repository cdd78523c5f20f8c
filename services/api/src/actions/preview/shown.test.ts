import type { ResourceAction } from '@flotilla/auth';
import { ClusterOverridePolicy } from '@flotilla/kinds/override-policy';
import type { ObjectType } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { expect, test } from 'vitest';
import type { QueryContext } from '../../admin/context.ts';
import type { PreviewedWorkload } from '../schemas.ts';
import { shownTo } from './shown.ts';

const metadata = { namespace: 'shop', name: 'web' };
const workload = { ...typeOf(builtIn.Deployment), ...metadata };
const template = { ...typeOf(builtIn.Deployment), metadata };
const override = { ...typeOf(ClusterOverridePolicy), metadata: { name: 'keys' }, spec: {} };

const changed: PreviewedWorkload = {
  workload,
  clusters: [{ name: 'east', change: 'change', differences: [{ path: 'spec.key', after: '1' }], moreDifferences: 0 }],
  moreClusters: 0,
};

/** To someone who may read all but cluster-wide overrides. */
function shown(workloads: PreviewedWorkload[], { present = [], standIn = [] }: Record<string, object[]> = {}) {
  const revisions = [{ template: { value: template }, overrides: { value: [] } }];
  const context = {
    allows: ({ resource }: ResourceAction) => resource !== ClusterOverridePolicy.plural,
    allObjects: {
      kindOf: ({ kind }: ObjectType) => (kind === override.kind ? ClusterOverridePolicy : builtIn.Deployment),
      find: () => ({ object: template }),
      catalog: () => ({ apiVersionsOf: () => [] }),
    },
    bindingsByTemplate: { get: () => [{ metadata, spec: { resource: workload } }] },
    histories: { get: () => ({ revisions, undone: { standIn: { value: standIn } } }) },
    overrides: { values: () => present },
  } as unknown as QueryContext;
  return shownTo(context, { cluster: 'east', verb: 'drain' }, { workloads, notes: [] });
}

test.each(['present', 'standIn'])('fields are hidden for an override that is in no revision: %s', (where) => {
  expect(shown([changed]).workloads).toEqual([changed]);
  expect(shown([changed], { [where]: [override] }).workloads).toMatchObject([
    { hidden: true, clusters: [{ differences: [] }] },
  ]);
});

test('those that are left out are counted, although neither total is over the limit', () => {
  const stuck = { ...changed, clusters: [], problem: { reason: 'Stranded', message: '' } };
  const workloads = [changed, stuck].flatMap((one) => Array<PreviewedWorkload>(60).fill(one));
  expect(shown(workloads)).toMatchObject({ changed: 60, unplaceable: 60, moreWorkloads: 20 });
});
