import { described, int32, list, oneOf, struct, text } from '@flotilla/kube/schema';

const service = struct(
  { name: described('The name of the exported Service.', text) },
  {
    port: described(
      'One of its ports, by name or by number.',
      struct({}, { name: described("The port's name.", text), number: described("The port's number.", int32) }),
    ),
  },
);

const resource = struct(
  { kind: described('Its kind.', text), name: described('Its name.', text) },
  { apiGroup: described('Its API group.', text) },
);

const backend = struct(
  {},
  {
    service: described('A Service to send the requests to.', service),
    resource: described('An object in this namespace to serve them from, in place of a Service.', resource),
  },
);

const path = struct(
  {
    pathType: described('How the path is compared.', oneOf('Exact', 'Prefix', 'ImplementationSpecific')),
    backend: described('Where the requests that match go.', backend),
  },
  { path: described('The path to match, which starts with a slash.', text) },
);

const rule = struct(
  {},
  {
    host: described('A DNS name, or a wildcard such as *.example.com. Without one, any host.', text),
    http: described("The host's routes.", struct({ paths: described('Paths and their backends.', list(path)) }, {})),
  },
);

const tls = struct(
  {},
  {
    hosts: described('The names that the certificate is for.', list(text)),
    secretName: described('The Secret with the certificate and its key.', text),
  },
);

export const spec = struct(
  {},
  {
    ingressClassName: described('Names the outside controller that is to serve it.', text),
    defaultBackend: described('Where the requests go that match no rule.', backend),
    tls: described('The certificates to serve.', list(tls)),
    rules: described('Routes by host and path.', list(rule)),
  },
);

const portStatus = struct(
  { port: described('Its number.', int32), protocol: described('Its protocol.', text) },
  { error: described('What is wrong with it.', text) },
);

const loadBalancerIngress = struct(
  {},
  {
    ip: described('Its IP address.', text),
    hostname: described('Its DNS name.', text),
    ports: described('The state of its ports.', list(portStatus)),
  },
);

const location = struct(
  { name: described('The name of the Service.', text) },
  { clusters: described('The clusters that it is on.', list(text)) },
);

export const status = struct(
  {},
  {
    loadBalancer: described(
      'The load balancer that serves it.',
      struct({}, { ingress: described('Its addresses.', list(loadBalancerIngress)) }),
    ),
    trafficBlockClusters: described('The clusters to which the load balancer sends nothing.', list(text)),
    serviceLocations: described('Where each backend is.', list(location)),
  },
);
