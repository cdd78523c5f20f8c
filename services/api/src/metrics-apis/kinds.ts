// The kinds of metrics.k8s.io. They are only described: none is stored.
import type { Kind } from '@flotilla/kube/kind';
import { described, list, mapOf, quantity, struct, text, time, withObjectHeader } from '@flotilla/kube/schema';
import { RESOURCE_METRICS } from '@flotilla/members';

const common = { apiVersion: RESOURCE_METRICS, hasStatus: false, verbs: ['get', 'list'] };
const usage = described('The cpu and memory in use.', mapOf(quantity));
const period = {
  timestamp: described('When the measurement ended.', time),
  window: described('How long it lasted, such as 30s.', text),
};
const containers = described(
  'The usage of each container.',
  list(struct({ name: described("The container's name.", text) }, { usage })),
);

export const POD_METRICS: Kind = {
  ...common,
  kind: 'PodMetrics',
  plural: 'pods',
  namespaced: true,
  schema: withObjectHeader(described('What a pod on a member uses.', struct({}, { ...period, containers }))),
};

export const NODE_METRICS: Kind = {
  ...common,
  kind: 'NodeMetrics',
  plural: 'nodes',
  namespaced: false,
  schema: withObjectHeader(described('What a node of a member uses.', struct({}, { ...period, usage }))),
};
