import type { Resource } from '@flotilla/kube';
import { faultsAsIngress } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import { described, struct, withObjectHeader } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { spec, status } from './schema.ts';

export type MultiClusterIngress = Resource<Static<typeof spec>, Static<typeof status>>;

export const MultiClusterIngress: Kind<MultiClusterIngress> = {
  apiVersion: 'networking.karmada.io/v1alpha1',
  kind: 'MultiClusterIngress',
  plural: 'multiclusteringresses',
  shortNames: ['mci'],
  categories: ['karmada-io'],
  namespaced: true,
  schema: withObjectHeader(
    described(
      'An Ingress for the whole fleet. Flotilla only stores it, for an outside controller to serve.',
      struct(
        { spec: described('Its routes, as in an Ingress.', spec) },
        { status: described('What the outside controller reports.', status) },
      ),
    ),
  ),
  hasStatus: true,
  access: { read: 'view', write: 'edit' },
  validate: faultsAsIngress,
  warnings: () => [
    'a MultiClusterIngress needs an outside controller: Flotilla stores it, and makes no Ingress or load balancer for it',
  ],
};
