// It is served by its CustomResourceDefinition, which a user may replace, and so it is not in the registry.
import { conditionsSchema, type KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { described, struct } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';

const status = struct({}, { conditions: described('Valid, Ready and Conflict.', conditionsSchema) });

export type ServiceExport = KubeObject & { readonly status?: Static<typeof status> };

export const ServiceExport: Kind<ServiceExport> = {
  apiVersion: 'multicluster.x-k8s.io/v1alpha1',
  kind: 'ServiceExport',
  plural: 'serviceexports',
  shortNames: ['svcex'],
  namespaced: true,
  schema: described(
    'Offers the endpoints of the Service of the same name, on each cluster that this is propagated to.',
    struct({}, { status: described('Whether those clusters have endpoints to offer.', status) }),
  ),
  hasStatus: true,
  printerColumns: [{ name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' }],
};
