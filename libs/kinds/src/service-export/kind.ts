// It is served by its CustomResourceDefinition, which a user may replace, and so it is not in the registry.
import { conditionsSchema, groupKindOf, type KubeObject, type ObjectType } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { described, struct } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { ServiceImport } from '../service-import/index.ts';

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
  access: { read: 'view', write: 'edit' },
  printerColumns: [{ name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' }],
};

const GROUP_KINDS = [ServiceExport, ServiceImport].map(groupKindOf);

export const isExportOrImport = (type: ObjectType): boolean => GROUP_KINDS.includes(groupKindOf(type));
