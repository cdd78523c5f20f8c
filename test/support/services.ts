// MultiClusterServices, and the EndpointSlices of members.
const named = (names) => names?.map((name) => ({ name }));

/** With no providers or no consumers, that is every cluster. */
export const multiClusterService = ({ metadata: { namespace, name } }, providers, consumers, spec) => ({
  apiVersion: 'networking.karmada.io/v1alpha1',
  kind: 'MultiClusterService',
  metadata: { namespace, name },
  spec: { types: ['CrossCluster'], providerClusters: named(providers), consumerClusters: named(consumers), ...spec },
});

/** A member's own. An address that starts with `!` is not ready. */
export const sliceOf = ({ metadata: { namespace, name: service } }, name, ...addresses) => ({
  apiVersion: 'discovery.k8s.io/v1',
  kind: 'EndpointSlice',
  metadata: { namespace, name, labels: { 'kubernetes.io/service-name': service } },
  addressType: 'IPv4',
  ports: [{ name: '', protocol: 'TCP', port: 8080 }],
  endpoints: addresses.map((one) => ({
    addresses: [one.replace('!', '')],
    conditions: { ready: !one.startsWith('!') },
    nodeName: 'node',
  })),
});

export const addressesIn = ({ endpoints }) => (endpoints ?? []).flatMap(({ addresses }) => addresses);

const isDispatched = ({ metadata: { labels } }) =>
  labels?.['endpointslice.kubernetes.io/managed-by'] === 'endpointslice-dispatch-controller.karmada.io';

export const dispatchedAmong = (slices) => slices.filter(isDispatched);

/** The addresses in each slice that Flotilla has written, by its name. */
export const receivedIn = (slices) =>
  Object.fromEntries(dispatchedAmong(slices).map((slice) => [slice.metadata.name, addressesIn(slice)]));
