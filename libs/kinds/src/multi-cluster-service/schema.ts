import { conditionsSchema } from '@flotilla/kube';
import { count, described, int32, list, oneOf, struct, text } from '@flotilla/kube/schema';

const clusters = list(struct({ name: described('The name of a Cluster.', text) }, {}));

export const spec = struct(
  {
    types: described(
      'At most one. CrossCluster shares the Service between clusters. LoadBalancer is for an outside controller.',
      list(oneOf('CrossCluster', 'LoadBalancer')),
    ),
  },
  {
    providerClusters: described('The clusters whose pods serve. With none, all of them, later ones too.', clusters),
    consumerClusters: described('The clusters that can call them. With none, all of them, later ones too.', clusters),
    ports: described(
      "For an outside controller. Flotilla shares all of the Service's ports.",
      list(struct({ port: described('Its number.', int32) }, { name: described('Its name.', text) })),
    ),
    serviceProvisionClusters: described('Deprecated. It is used if providerClusters is empty.', list(text)),
    serviceConsumptionClusters: described('Deprecated. It is used if consumerClusters is empty.', list(text)),
    range: described(
      'Deprecated. It is used for the providers and for the consumers, where nothing else names them.',
      struct({}, { clusterNames: described('The names of Clusters.', list(text)) }),
    ),
  },
);

export const loadBalancerIngress = struct(
  {},
  {
    ip: described('Its address.', text),
    hostname: described('Its DNS name.', text),
    ipMode: described('VIP or Proxy.', text),
    ports: described(
      'The state of its ports.',
      list(
        struct(
          { port: described('The number.', int32), protocol: described('TCP, UDP or SCTP.', text) },
          { error: described('What is wrong with it.', text) },
        ),
      ),
    ),
  },
);

export const provider = struct(
  {
    name: described('The cluster.', text),
    endpoints: described('How many it has.', count),
    readyEndpoints: described('How many of those are ready.', count),
  },
  {
    withdrawn: described('Why the consumers are not sent them.', text),
    fault: described('Why they may not be those that the cluster has now.', text),
  },
);

export const status = struct(
  {},
  {
    conditions: described('ServiceApplied and EndpointSliceDispatched, by what the clusters report.', conditionsSchema),
    readyEndpoints: described('The ready endpoints of the providers that are not withdrawn.', count),
    providers: described('The providers that have endpoints, or a fault.', list(provider)),
    loadBalancer: described(
      'Only an outside controller writes it.',
      struct({}, { ingress: described('The ways in.', list(loadBalancerIngress)) }),
    ),
  },
);
