// The defaults and rules of built-in kinds that Flotilla or its clients rely on. Members apply the rest.
import { jsonEqual, listAt, mapValues, numberAt, objectAt, stringAt, valueAt, withValueAt } from '../json.ts';
import { checkLabelSelector, matchesLabels } from '../label-selector.ts';
import { dnsLabel, pathSegment } from '../names.ts';
import type { KubeObject, StringMap } from '../object.ts';
import { checkEach, type Faults } from '../validation.ts';
import { definitionRules } from './definition.ts';
import type { KindRules } from './kind.ts';
import { namespaceRules } from './namespace.ts';

const withDefaults = (object: KubeObject, defaults: Record<string, unknown>): KubeObject =>
  Object.entries(defaults).reduce((result, [dotted, value]) => {
    const path = dotted.split('.');
    return valueAt(result, ...path) === undefined ? withValueAt(result, path, value) : result;
  }, object);

function* checkWorkload(workload: KubeObject, stored: KubeObject | undefined): Faults {
  const containers = listAt(workload, 'spec', 'template', 'spec', 'containers');
  yield* checkEach('spec.template.spec.containers', containers, function* (field, container) {
    if (!stringAt(container, 'image')) yield { field: `${field}.image`, message: 'is required' };
  });
  const selector = objectAt(workload, 'spec', 'selector');
  const labels = objectAt(workload, 'spec', 'template', 'metadata', 'labels') as StringMap | undefined;
  yield* checkLabelSelector('spec.selector', selector);
  if (!matchesLabels(selector, labels)) {
    yield { field: 'spec.template.metadata.labels', message: 'do not match spec.selector' };
  }
  if (stored && !jsonEqual(selector, objectAt(stored, 'spec', 'selector'))) {
    yield { field: 'spec.selector', message: 'field is immutable' };
  }
}

const replicated = (defaultsFor: (object: KubeObject) => Record<string, unknown> = () => ({})): KindRules => ({
  onWrite: (object) => withDefaults(object, { 'spec.replicas': 1, ...defaultsFor(object) }),
  *validate(object, stored) {
    if (object.kind !== 'ReplicationController') yield* checkWorkload(object, stored);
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
    stringAt(set, 'spec', 'updateStrategy', 'type') === 'OnDelete'
      ? {}
      : { ...ROLLING_UPDATE, 'spec.updateStrategy.rollingUpdate.partition': 0 },
  ),
  ReplicaSet: replicated(),
  ReplicationController: replicated(),
  DaemonSet: { onWrite: (daemonSet) => withDefaults(daemonSet, ROLLING_UPDATE), validate: checkWorkload },
  Event: anyPathSegment,
  Role: anyPathSegment,
  RoleBinding: anyPathSegment,
  ClusterRole: anyPathSegment,
  ClusterRoleBinding: anyPathSegment,
};
