// The defaults and rules of built-in kinds that Flotilla or its clients rely on. Members apply the rest.
import { mapValues, numberAt, objectAt, stringAt, valueAt, withValueAt } from '../json.ts';
import { dnsLabel, pathSegment } from '../names.ts';
import type { KubeObject } from '../object.ts';
import { definitionRules } from './definition.ts';
import type { KindRules } from './kind.ts';
import { namespaceRules } from './namespace.ts';

const withDefaults = (object: KubeObject, defaults: Record<string, unknown>): KubeObject =>
  Object.entries(defaults).reduce((result, [dotted, value]) => {
    const path = dotted.split('.');
    return valueAt(result, ...path) === undefined ? withValueAt(result, path, value) : result;
  }, object);

const replicated = (defaultsFor: (object: KubeObject) => Record<string, unknown> = () => ({})): KindRules => ({
  onWrite: (object) => withDefaults(object, { 'spec.replicas': 1, ...defaultsFor(object) }),
  *validate(object) {
    if (!objectAt(object, 'spec', 'template')) yield { field: 'spec.template', message: 'is required' };
    if ((numberAt(object, 'spec', 'replicas') ?? 0) < 0) {
      yield { field: 'spec.replicas', message: 'must be at least 0' };
    }
  },
});

const secretRules: KindRules = {
  onWrite({ stringData, ...secret }) {
    const encoded = mapValues(objectAt(stringData) ?? {}, (text) => Buffer.from(String(text)).toString('base64'));
    const data = stringData === undefined ? secret.data : { ...objectAt(secret, 'data'), ...encoded };
    return { ...secret, data, type: stringAt(secret, 'type') ?? 'Opaque' };
  },
};

const ROLLING_UPDATE = { 'spec.updateStrategy.type': 'RollingUpdate' };
const anyPathSegment: KindRules = { nameRule: pathSegment };

export const builtInRules: Readonly<Record<string, KindRules>> = {
  Namespace: namespaceRules,
  CustomResourceDefinition: definitionRules,
  Secret: secretRules,
  Service: { nameRule: dnsLabel, onWrite: (service) => withDefaults(service, { 'spec.type': 'ClusterIP' }) },
  Deployment: replicated(() => ({ 'spec.strategy.type': 'RollingUpdate' })),
  // Without a partition, `kubectl rollout status` does not wait for updated replicas.
  StatefulSet: replicated((set) =>
    stringAt(set, 'spec', 'updateStrategy', 'type')
      ? {}
      : { ...ROLLING_UPDATE, 'spec.updateStrategy.rollingUpdate.partition': 0 },
  ),
  ReplicaSet: replicated(),
  ReplicationController: replicated(),
  DaemonSet: { onWrite: (daemonSet) => withDefaults(daemonSet, ROLLING_UPDATE) },
  Event: anyPathSegment,
  Role: anyPathSegment,
  RoleBinding: anyPathSegment,
  ClusterRole: anyPathSegment,
  ClusterRoleBinding: anyPathSegment,
};
