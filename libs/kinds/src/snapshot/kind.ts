import { identify, identityOf, type KubeObject, type ObjectName } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import type { Binding } from '../binding/index.ts';

/** The template as its binding is to deliver it. It has the binding's name, and is not served over REST. */
export interface Snapshot extends KubeObject {
  readonly template: KubeObject;
}

const snapshotKind = (kind: string, namespaced: boolean): Kind<Snapshot> => ({
  apiVersion: 'flotilla.dev/v1alpha1',
  kind,
  plural: `${kind.toLowerCase()}s`,
  namespaced,
  schema: {},
  hasStatus: false,
  isInternal: true,
  encrypted: namespaced ? 'if it holds a Secret' : undefined,
  embeddedIn: ({ template }) => [template],
});

const Namespaced = snapshotKind('TemplateSnapshot', true);
const ClusterScoped = snapshotKind('ClusterTemplateSnapshot', false);

export const SNAPSHOT_KINDS = [Namespaced, ClusterScoped];
export const snapshotKindOf = ({ namespace }: ObjectName): Kind<Snapshot> => (namespace ? Namespaced : ClusterScoped);

/** A binding that now names another object has no use for the snapshot of the last one. */
export const templateIn = (snapshot: Snapshot | undefined, binding: Binding): KubeObject | undefined =>
  snapshot && identify(snapshot.template) === identityOf(binding.spec.resource) ? snapshot.template : undefined;
