// Which objects on a member are not for adoption, and why.
import { listAt, objectAt, own, stringAt, unlessEmpty } from '@flotilla/base/json';
import { SERVED_KINDS } from '@flotilla/kinds';
import { whyNotPropagated } from '@flotilla/kinds/template';
import { Mark } from '@flotilla/kinds/work';
import { groupKindOf, isTerminating, keyOf, type KubeObject, type ObjectReference } from '@flotilla/kube';
import { isTemplateKind } from '@flotilla/kube/kind';
import { runsToCompletion } from '@flotilla/rules/copies';

export interface LeftOut {
  readonly object: ObjectReference;
  readonly reason: string;
}

export const OWNED = 'owned by another object';
export const MANAGED = 'already managed';
const MEMBERS_OWN = 'made by the member for itself';

const PUBLISHED_CONFIG_MAPS = ['kube-root-ca.crt', 'openshift-service-ca.crt', 'istio-ca-root-cert'];
const CONTROL_PLANES_KINDS = new Set(SERVED_KINDS.filter((kind) => !isTemplateKind(kind)).map(groupKindOf));

/** `neighbours` is all that the member has in the namespace. */
type Rule = (object: KubeObject, neighbours: readonly KubeObject[]) => string | false;

const ofKind = (objects: readonly KubeObject[], kind: string) => objects.filter((one) => one.kind === kind);

function isClaimOf(set: KubeObject, claim: string): boolean {
  const stem = /^(.*)-\d+$/.exec(claim)?.[1];
  return listAt(set, 'spec', 'volumeClaimTemplates').some(
    (template) => `${stringAt(template, 'metadata', 'name') ?? ''}-${set.metadata.name}` === stem,
  );
}

/** The Service that leads pods to their own API server, and its endpoints. */
const isOfApiServer = ({ kind, metadata }: KubeObject) =>
  keyOf(metadata) === 'default/kubernetes' && ['Service', 'Endpoints', 'EndpointSlice'].includes(kind);

const RULES: Readonly<Record<string, Rule>> = {
  'ConfigMap.': ({ metadata }) => PUBLISHED_CONFIG_MAPS.includes(metadata.name) && MEMBERS_OWN,
  'ServiceAccount.': ({ metadata }) => metadata.name === 'default' && MEMBERS_OWN,
  'Secret.'({ type, metadata: { annotations } }) {
    if (type === 'kubernetes.io/service-account-token') return MEMBERS_OWN;
    if (type === 'helm.sh/release.v1') return "Helm's record of a release";
    // It sets no owner by default, and each renewal would be undone as drift.
    return own(annotations, 'cert-manager.io/certificate-name') !== undefined && 'renewed by cert-manager';
  },
  'Endpoints.': ({ metadata: { name } }, neighbours) =>
    ofKind(neighbours, 'Service').some(
      (one) => one.metadata.name === name && unlessEmpty(objectAt(one, 'spec', 'selector')),
    ) && MEMBERS_OWN,
  'EndpointSlice.discovery.k8s.io': ({ metadata: { labels } }) =>
    (own(labels, 'endpointslice.kubernetes.io/managed-by') ?? '').endsWith('controller.k8s.io') && MEMBERS_OWN,
  'PersistentVolumeClaim.': ({ metadata: { name } }, neighbours) =>
    ofKind(neighbours, 'StatefulSet').some((set) => isClaimOf(set, name)) && 'made by a StatefulSet',
  'Pod.': () => 'a bare pod, which is tied to its node',
};

export function whyLeftOut(object: KubeObject, neighbours: readonly KubeObject[]): string | undefined {
  const { labels, ownerReferences = [] } = object.metadata;
  // Any owner counts, not only a controller: the object goes with its owner, and a template would bring it back.
  if (ownerReferences.length > 0) return OWNED;
  if (isOfApiServer(object)) return MEMBERS_OWN;
  // Before the label, which an Endpoints takes from its Service.
  const byKind = own(RULES, groupKindOf(object))?.(object, neighbours);
  if (byKind) return byKind;
  if (own(labels, Mark.managed) === 'true') return MANAGED;
  if (isTerminating(object)) return 'being deleted';
  if (runsToCompletion(object)) return 'runs once, and a template could run it again';
  if (CONTROL_PLANES_KINDS.has(groupKindOf(object))) return 'of a kind that is never propagated';
  return whyNotPropagated(object, { apis: [], namespaces: [] });
}
