// What is kept of a member's object.
import { filterKeys, isObject, stringAt } from '@flotilla/base/json';
import { SOURCE_ANNOTATION } from '@flotilla/kinds/resource-registry';
import { groupKindOf, type KubeObject } from '@flotilla/kube';
import { type Kind, typeOf } from '@flotilla/kube/kind';

/** Many tools copy a Secret into an annotation of their own, so only those that are known to hold names are kept. */
const HARMLESS_ANNOTATION =
  /^(kubernetes\.io\/service-account\.(name|uid)|meta\.helm\.sh\/release-name(space)?|[a-z]+\.karmada\.io\/(name|namespace|uid))$/;

const NAME = /^[^/]{1,1024}$/;
const NAMESPACE = /^[^/]{1,63}$/;

/** A member may send anything, and the order of the cache and its continue tokens rest on these. */
export function isWellNamed({ namespaced }: Kind, object: KubeObject): boolean {
  const [namespace = '', name = ''] = [stringAt(object.metadata, 'namespace'), stringAt(object.metadata, 'name')];
  return NAME.test(name) && (namespaced ? NAMESPACE.test(namespace) : !object.metadata.namespace);
}

/** A copy that names its cluster, with no managedFields and none of a Secret's values. */
export function trimmed(kind: Kind, cluster: string, object: KubeObject): KubeObject {
  const isSecret = groupKindOf(kind) === 'Secret.';
  const { annotations } = object.metadata;
  const kept = filterKeys(
    isObject(annotations) ? annotations : {},
    (key) => !isSecret || HARMLESS_ANNOTATION.test(key),
  );
  const metadata = {
    ...object.metadata,
    annotations: { ...kept, [SOURCE_ANNOTATION]: cluster },
    managedFields: undefined,
  };
  return isSecret
    ? { ...typeOf(kind), metadata, type: object.type, immutable: object.immutable }
    : { ...object, ...typeOf(kind), metadata };
}
