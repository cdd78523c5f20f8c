// Stands in for the EndpointSlice controller: a Service has an endpoint for each replica of the workloads that it selects.
import { digestOf, fnv1a } from '@flotilla/base';
import { listAt, numberAt, objectAt, stringAt, unlessEmpty } from '@flotilla/base/json';
import { generationChanged, keysOf, watch } from '@flotilla/controller';
import {
  controllerReference,
  isTerminating,
  keyOf,
  type KubeObject,
  matchesLabels,
  type StringMap,
  uidOf,
} from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import type { Cache, StoreController } from '@flotilla/runtime';
import { put, remove } from '@flotilla/store';
import { faultOf } from './running/faults.ts';

const HOSTS_PER_NODE = 250;

export interface PodNetwork {
  /** Its pods are in 10.NUMBER.0.0/16. */
  readonly number: number;
  readonly nodes: number;
}

export const podRangeOf = ({ number }: PodNetwork, node: number): string => `10.${number}.${node}.0/24`;

function endpointsOf(workload: KubeObject, { number, nodes }: PodNetwork) {
  const ready = !faultOf(workload);
  const length = Math.min(numberAt(workload, 'spec', 'replicas') ?? 0, HOSTS_PER_NODE);
  return Array.from({ length }, (_, index) => {
    const place = fnv1a(keyOf(workload.metadata)) + index;
    return {
      addresses: [`10.${number}.${place % nodes}.${2 + (place % HOSTS_PER_NODE)}`],
      conditions: { ready, serving: ready, terminating: false },
      nodeName: `node-${(place % nodes) + 1}`,
    };
  });
}

/** A port whose target is a name that no container has is left out. */
function portsOf(service: KubeObject, workloads: readonly KubeObject[]) {
  const offered = workloads
    .flatMap((one) => listAt(one, 'spec', 'template', 'spec', 'containers'))
    .flatMap((container) => listAt(container, 'ports'));
  return listAt(service, 'spec', 'ports').flatMap((one) => {
    const target = stringAt(one, 'targetPort');
    const named = offered.find((port) => stringAt(port, 'name') === target);
    const port = target ? numberAt(named, 'containerPort') : (numberAt(one, 'targetPort') ?? numberAt(one, 'port'));
    return port ? { name: stringAt(one, 'name'), protocol: stringAt(one, 'protocol'), port } : [];
  });
}

export function slicesController(cache: Cache, network: PodNetwork): StoreController {
  const [services, slices] = [cache.view(builtIn.Service), cache.view(builtIn.EndpointSlice)];
  const views = [builtIn.Deployment, builtIn.StatefulSet].map((kind) => cache.view(kind));
  const namespaceOf = ({ metadata }: KubeObject) => [metadata.namespace];
  const [servicesIn, workloadsIn] = [
    services.indexBySpec(namespaceOf),
    views.map((one) => one.indexBySpec(namespaceOf)),
  ];
  return {
    name: 'endpoint-slices',
    for: watch(services),
    watches: views.map((view) =>
      watch(view)
        .when(generationChanged)
        .to(({ object }) => keysOf(servicesIn.get(object.metadata.namespace ?? ''))),
    ),
    async reconcile(key, { commit }) {
      const service = services.get(key);
      if (!service || isTerminating(service)) return;
      const { namespace = '', name, labels } = service.metadata;
      const sliceName = { namespace, name: `${name}-${digestOf(uidOf(service)).slice(0, 5)}` };
      const stored = slices.get(keyOf(sliceName));
      const matchLabels = unlessEmpty(objectAt(service, 'spec', 'selector')) as StringMap | undefined;
      if (!matchLabels) return commit(stored ? [remove(builtIn.EndpointSlice, stored)] : []);

      const selected = workloadsIn
        .flatMap((index) => index.get(namespace))
        .filter((one) =>
          matchesLabels({ matchLabels }, objectAt(one, 'spec', 'template', 'metadata', 'labels') as StringMap),
        );
      const slice = {
        ...typeOf(builtIn.EndpointSlice),
        metadata: {
          ...sliceName,
          labels: {
            ...labels,
            'kubernetes.io/service-name': name,
            'endpointslice.kubernetes.io/managed-by': 'endpointslice-controller.k8s.io',
          },
          ownerReferences: [controllerReference(service)],
        },
        addressType: 'IPv4',
        endpoints: selected.flatMap((one) => endpointsOf(one, network)),
        ports: portsOf(service, selected),
      };
      return commit([put(builtIn.EndpointSlice, stored, slice)]);
    },
  };
}
