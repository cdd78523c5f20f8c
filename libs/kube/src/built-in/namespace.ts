import { FlotillaError } from '@flotilla/base';
import { withValueAt } from '@flotilla/base/json';
import type { KindRules } from '../kind/kind.ts';
import { type KubeObject, withFinalizer, withMarks } from '../object.ts';
import { dnsLabel } from '../schema/names.ts';

/** Holds a deleted namespace until everything in it has gone. */
export const NAMESPACE_FINALIZER = 'flotilla.dev/namespace-contents';

/** Its uid identifies a control plane, as it does a Kubernetes cluster. */
export const IDENTITY_NAMESPACE = 'kube-system';
export const PERMANENT_NAMESPACES = ['default', IDENTITY_NAMESPACE];

export const newNamespace = (name: string): KubeObject => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

export const namespaceRules: KindRules = {
  nameRule: dnsLabel,
  onCreate: (namespace) => ({ ...namespace, status: { phase: 'Active' } }),
  onWrite: (namespace) =>
    dnsLabel(namespace.metadata.name)
      ? namespace
      : withMarks(namespace, { labels: { 'kubernetes.io/metadata.name': namespace.metadata.name } }),
  onDelete(namespace) {
    const { name } = namespace.metadata;
    if (PERMANENT_NAMESPACES.includes(name)) throw new FlotillaError('Forbidden', `namespace "${name}" is permanent`);
    return withFinalizer(withValueAt(namespace, ['status', 'phase'], 'Terminating'), NAMESPACE_FINALIZER);
  },
};
