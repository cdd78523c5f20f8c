// It is served by its CustomResourceDefinition, which a user may replace, and so it is not in the registry.
import { conditionsSchema, type KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { described, int32, list, oneOf, struct, text } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';

const port = struct(
  { port: described('The number that clients call.', int32) },
  {
    name: described("It must be the name of the exported Service's port, since endpoints are matched by it.", text),
    protocol: described('TCP, UDP or SCTP. Without it, TCP.', text),
    appProtocol: described('What is spoken on it, such as http.', text),
  },
);

const affinityConfig = struct(
  {},
  {
    clientIP: described(
      'For the affinity ClientIP.',
      struct({}, { timeoutSeconds: described('How long a client stays with its endpoint.', int32) }),
    ),
  },
);

const spec = struct(
  {
    type: described(
      'With ClusterSetIP the derived Service has a cluster IP. With Headless its name gives the addresses of the pods.',
      oneOf('ClusterSetIP', 'Headless'),
    ),
    ports: described('The ports of the derived Service.', list(port)),
  },
  {
    ips: described('An address that something else has assigned. Flotilla does not use it.', {
      ...list(text),
      maxItems: 1,
    }),
    sessionAffinity: described('ClientIP or None, as in a Service.', text),
    sessionAffinityConfig: described('As in a Service.', affinityConfig),
  },
);

const status = struct(
  {},
  {
    clusters: described(
      'The clusters whose endpoints it has.',
      list(struct({ cluster: described('The name of the Cluster.', text) }, {})),
    ),
    conditions: described('Ready says whether the derived Service has somewhere to send traffic.', conditionsSchema),
  },
);

export type ServiceImportSpec = Static<typeof spec>;
/** Its spec is unknown until `deriveService` has read it, since a user's definition may allow anything. */
export type ServiceImport = KubeObject & { readonly status?: Static<typeof status> };

export const ServiceImport: Kind<ServiceImport> = {
  apiVersion: 'multicluster.x-k8s.io/v1alpha1',
  kind: 'ServiceImport',
  plural: 'serviceimports',
  shortNames: ['svcim'],
  namespaced: true,
  schema: described(
    'Makes an exported Service reachable as derived-NAME, on each cluster that this is propagated to.',
    struct(
      {},
      {
        spec: described('What the derived Service is like.', spec),
        status: described('Where its endpoints are from.', status),
      },
    ),
  ),
  hasStatus: true,
  access: { read: 'view', write: 'edit' },
  printerColumns: [
    { name: 'Type', type: 'string', jsonPath: '.spec.type' },
    { name: 'IP', type: 'string', jsonPath: '.spec.ips' },
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
  ],
};
