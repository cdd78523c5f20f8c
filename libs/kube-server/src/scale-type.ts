// What the scale subresource takes and gives, whatever the kind.
export const SCALE_SCHEMA = 'io.k8s.api.autoscaling.v1.Scale';
export const SCALE_TYPE = { group: 'autoscaling', version: 'v1', kind: 'Scale' };
