// Where a built-in kind differs from the usual: a template that `view` may read and `edit` may write.
import type { KindTraits } from '../kind/kind.ts';

/** As in Kubernetes: a tenant sets neither its own limits, nor where a Service leads. */
const READ_ONLY: KindTraits = { access: { read: 'view' } };
const RBAC: KindTraits = { access: { read: 'admin', write: 'admin' } };

const INVOLVED_OBJECT = ['kind', 'namespace', 'name', 'uid', 'apiVersion', 'resourceVersion', 'fieldPath'].map(
  (field) => `involvedObject.${field}`,
);

export const usualTraits = (namespaced: boolean): KindTraits => ({
  isTemplate: true,
  access: namespaced ? { read: 'view', write: 'edit' } : undefined,
});

export const builtInTraits: Readonly<Record<string, KindTraits>> = {
  Namespace: { ...READ_ONLY, affectsPlans: true, applyOrder: 10, selectableFields: ['status.phase'] },
  CustomResourceDefinition: { affectsPlans: true, applyOrder: 20 },
  PriorityClass: { affectsPlans: true, applyOrder: 40 },
  Secret: { encrypted: 'always', access: { read: 'edit', write: 'edit' }, selectableFields: ['type'] },
  Event: { isTemplate: false, selectableFields: [...INVOLVED_OBJECT, 'reason', 'type', 'reportingComponent'] },
  Lease: { isTemplate: false },
  Service: { selectableFields: ['spec.type', 'spec.clusterIP'] },
  Pod: { selectableFields: ['spec.nodeName', 'status.phase'] },
  Role: RBAC,
  RoleBinding: RBAC,
  ResourceQuota: READ_ONLY,
  LimitRange: READ_ONLY,
  Endpoints: READ_ONLY,
  EndpointSlice: READ_ONLY,
  CSIStorageCapacity: READ_ONLY,
};
