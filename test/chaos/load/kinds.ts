// The collections that the load writes to.
export const NAMESPACE = 'chaos';
export const RELEASE_NAMESPACE = 'release';

const collection = (apiVersion, kind) => ({ apiVersion, kind, metadata: { namespace: NAMESPACE } });
export const inNamespace = (namespace, like) => ({ ...like, metadata: { namespace } });
export const JOBS = collection('batch/v1', 'Job');
export const DEPLOYMENTS = collection('apps/v1', 'Deployment');
export const POLICIES = collection('policy.karmada.io/v1alpha1', 'PropagationPolicy');
export const BINDINGS = collection('work.karmada.io/v1alpha2', 'ResourceBinding');
