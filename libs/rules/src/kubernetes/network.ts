import { groupBy } from '@flotilla/base';
import { compareText, isObject, unlessEmpty } from '@flotilla/base/json';
import { SERVICE_NAME } from '@flotilla/kinds/endpoint-slice';
import { derivedNameOf } from '@flotilla/kinds/service-import';
import type { KubeObject } from '@flotilla/kube';
import type { RuleSet } from '../rule-set.ts';
import { needingNamed } from '../shared/dependencies.ts';
import type { Fold } from '../shared/folds.ts';
import { healthyWhen } from '../shared/health.ts';
import { at, countAt, itemsAt, textAt } from '../shared/paths.ts';
import { keep } from '../shared/retain.ts';
import { builtInStatusOf } from '../shared/status.ts';

const ingressPointsIn = (loadBalancer: unknown) => itemsAt(loadBalancer, 'ingress').filter(isObject);

const byPort = (a: unknown, b: unknown) =>
  countAt(a, 'port') - countAt(b, 'port') || compareText(textAt(a, 'protocol'), textAt(b, 'protocol'));

/** By hostname, with those that have none last, and then by address. */
const byAddress = (a: unknown, b: unknown) =>
  Number(!textAt(a, 'hostname')) - Number(!textAt(b, 'hostname')) ||
  compareText(textAt(a, 'hostname'), textAt(b, 'hostname')) ||
  compareText(textAt(a, 'ip'), textAt(b, 'ip'));

const groupedBy = <T>(items: readonly T[], ...fields: string[]): T[][] => [
  ...groupBy(items, (item) => JSON.stringify(fields.map((field) => at(item, field)))).values(),
];

/** Every cluster's ingress points, each once, with all its ports. */
const loadBalancer: Fold = (values) => {
  const ingress = groupedBy(values.flatMap(ingressPointsIn), 'hostname', 'ip', 'ipMode').map((alike) => {
    const ports = groupedBy(
      alike.flatMap((one) => itemsAt(one, 'ports')),
      'port',
      'protocol',
      'error',
    ).map(([port]) => port);
    return { ...alike[0], ports: unlessEmpty(ports.sort(byPort)) };
  });
  return { ingress: unlessEmpty(ingress.sort(byAddress)) };
};

const BALANCED = {
  fields: { loadBalancer },
  replaces: true,
  foldsNothing: true,
  omits: (value: unknown) => value === undefined,
};
const hasAddress = (status: unknown) =>
  ingressPointsIn(at(status, 'loadBalancer')).some(({ ip, hostname }) => ip || hostname);

const serviceStatus = builtInStatusOf(BALANCED);
const isBalanced = (service: KubeObject) => at(service, 'spec.type') === 'LoadBalancer';

export const NETWORK_RULES: RuleSet = {
  'v1/Service': {
    InterpretStatus: (service) => (isBalanced(service) ? serviceStatus.InterpretStatus(service) : undefined),
    AggregateStatus: (service, ...rest) =>
      isBalanced(service) ? serviceStatus.AggregateStatus(service, ...rest) : service,
    InterpretHealth: (service) => !isBalanced(service) || hasAddress(service.status),
    Retain: keep('spec.clusterIP', 'spec.healthCheckNodePort'),
  },
  'networking.k8s.io/v1/Ingress': {
    ...needingNamed({ Secret: ['spec.tls.secretName'] }),
    ...builtInStatusOf({ ...BALANCED, reflects: 'whole' }),
    ...healthyWhen(hasAddress),
  },
  'multicluster.x-k8s.io/v1alpha1/ServiceImport': {
    InterpretDependency({ metadata }) {
      const { namespace, name } = derivedNameOf(metadata);
      const labelSelector = { matchLabels: { [SERVICE_NAME]: name } };
      return [
        { apiVersion: 'v1', kind: 'Service', namespace, name },
        { apiVersion: 'discovery.k8s.io/v1', kind: 'EndpointSlice', namespace, labelSelector },
      ];
    },
  },
};
