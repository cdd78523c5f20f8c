import { matchesFields, matchesLabels, parseFieldSelector, parseLabelSelector } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import type { Selection } from '@flotilla/store';
import { inVersion } from './versions.ts';

const fieldsIn = (query: URLSearchParams, ownFields: readonly string[] = []) =>
  parseFieldSelector(query.get('fieldSelector') ?? '', ['metadata.name', 'metadata.namespace', ...ownFields]);

/** The test that a request's `fieldSelector` makes, for objects that can be selected only by name and namespace. */
export function fieldFilterOf(query: URLSearchParams): (object: object) => boolean {
  const fields = fieldsIn(query);
  return (object) => matchesFields(fields, object);
}

/** The objects that a list, a watch or a deletion of a collection is about. `isSingle` if there can be only one. */
export function selectionOf(
  kind: Kind,
  namespace: string | undefined,
  name: string,
  query: URLSearchParams,
): Selection & { isSingle: boolean } {
  const labels = parseLabelSelector(query.get('labelSelector') ?? '');
  const fields = fieldsIn(query, kind.selectableFields);
  if (name) fields.push({ path: ['metadata', 'name'], equal: true, value: name });
  const exactName = fields.find(({ path, equal }) => equal && path.join('.') === 'metadata.name')?.value ?? '';
  const isByContent = fields.some(({ path }) => path[0] !== 'metadata');
  return {
    isSingle: exactName !== '' && (namespace !== undefined || !kind.namespaced),
    prefix: namespace ? `${namespace}/${exactName}` : kind.namespaced ? '' : exactName,
    matches(stored) {
      if (!matchesLabels(labels, stored.metadata.labels)) return false;
      const object = isByContent ? inVersion(kind, stored) : stored;
      return matchesFields(fields, object);
    },
  };
}
