import { FlotillaError } from '@flotilla/base';
import { valueAt } from '@flotilla/base/json';
import { matchesLabels, parseLabelSelector } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import type { Selection } from '@flotilla/store';
import { inVersion } from './versions.ts';

function parseFieldSelector(text: string, ownFields: readonly string[] = []) {
  const selectable = ['metadata.name', 'metadata.namespace', ...ownFields];
  const terms = text.split(/(?<!\\),/).filter((term) => term !== '');
  return terms.map((term) => {
    const [, field = term, operator, value = ''] = /^([^!=]*)(==?|!=)(.*)$/s.exec(term) ?? [];
    if (!operator || !selectable.includes(field)) {
      throw new FlotillaError('BadRequest', `fieldSelector: "${term}" must compare one of ${selectable.join(', ')}`);
    }
    return { path: field.split('.'), equal: operator !== '!=', value: value.replace(/\\(.)/g, '$1') };
  });
}

const asText = (value: unknown) =>
  typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? String(value) : '';

const matchesFields = (fields: ReturnType<typeof parseFieldSelector>, object: object) =>
  fields.every(({ path, equal, value }) => (asText(valueAt(object, ...path)) === value) === equal);

/** The test that a request's `fieldSelector` makes, for objects that can be selected only by name and namespace. */
export function fieldFilterOf(query: URLSearchParams): (object: object) => boolean {
  const fields = parseFieldSelector(query.get('fieldSelector') ?? '');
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
  const fields = parseFieldSelector(query.get('fieldSelector') ?? '', kind.selectableFields);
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
