import {
  checkRequirementText,
  collectionOf,
  describeFields,
  FlotillaError,
  type Kind,
  type LabelSelector,
  matchesLabels,
  type Requirement,
  valueAt,
} from '@flotilla/model';
import type { Selection } from '@flotilla/store';

const TERM = /^(?:!\s*([^\s!=<>()]+)|([^\s!=<>()]+)(?:\s*(==?|!=|>|<)\s*([^\s()]*)|\s+(in|notin)\s*\(([^()]*)\))?)$/;
const OPERATORS = new Map(
  Object.entries({ '=': 'In', '==': 'In', in: 'In', '!=': 'NotIn', notin: 'NotIn', '>': 'Gt', '<': 'Lt' }),
);
const COMMA_OUTSIDE_PARENTHESES = /,(?![^()]*\))/;

function parseRequirement(term: string): Requirement {
  const refuse = (why: string) => new FlotillaError('BadRequest', `labelSelector: cannot read "${term}": ${why}`);
  const match = TERM.exec(term.trim());
  if (!match) throw refuse('expected key, !key, key=value, key!=value, key in (a,b) or key notin (a,b)');
  const [, absentKey, key = '', comparison, value = '', membership, set] = match;
  const operator = absentKey ? 'DoesNotExist' : (OPERATORS.get(comparison ?? membership ?? '') ?? 'Exists');
  const values = comparison ? [value] : set?.split(',').map((item) => item.trim());
  if ((operator === 'Gt' || operator === 'Lt') && !/^\d+$/.test(value)) throw refuse('> and < take a whole number');
  const requirement = { key: absentKey ?? key, operator, values };
  const faults = [...checkRequirementText('term', requirement)];
  if (faults.length > 0) throw refuse(describeFields(faults));
  return requirement;
}

export const parseLabelSelector = (text: string): LabelSelector => ({
  matchExpressions: text.trim() ? text.split(COMMA_OUTSIDE_PARENTHESES).map(parseRequirement) : [],
});

export function formatLabelSelector({ matchLabels = {}, matchExpressions = [] }: LabelSelector): string {
  const expressions = matchExpressions.map(({ key, operator, values }) =>
    values?.length ? `${key} ${operator.toLowerCase()} (${values.join(',')})` : operator === 'Exists' ? key : `!${key}`,
  );
  return [...Object.entries(matchLabels).map(([key, value]) => `${key}=${value}`), ...expressions].join(',');
}

const involved = ['kind', 'namespace', 'name', 'uid', 'apiVersion', 'resourceVersion', 'fieldPath'].map(
  (field) => `involvedObject.${field}`,
);
const SELECTABLE_FIELDS = new Map([
  ['events', [...involved, 'reason', 'type', 'reportingComponent']],
  ['services', ['spec.type', 'spec.clusterIP']],
  ['secrets', ['type']],
  ['pods', ['spec.nodeName', 'status.phase']],
  ['namespaces', ['status.phase']],
]);

function parseFieldSelector(kind: Kind, text: string) {
  const selectable = [
    'metadata.name',
    'metadata.namespace',
    ...(kind.selectableFields ?? SELECTABLE_FIELDS.get(collectionOf(kind)) ?? []),
  ];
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

/** The objects that a list, a watch or a deletion of a collection is about. `isSingle` if there can be only one. */
export function selectionOf(
  kind: Kind,
  namespace: string | undefined,
  name: string,
  query: URLSearchParams,
): Selection & { isSingle: boolean } {
  const labels = parseLabelSelector(query.get('labelSelector') ?? '');
  const fields = parseFieldSelector(kind, query.get('fieldSelector') ?? '');
  if (name) fields.push({ path: ['metadata', 'name'], equal: true, value: name });
  const exactName = fields.find(({ path, equal }) => equal && path.join('.') === 'metadata.name')?.value ?? '';
  return {
    isSingle: exactName !== '' && (namespace !== undefined || !kind.namespaced),
    prefix: namespace ? `${namespace}/${exactName}` : kind.namespaced ? '' : exactName,
    matches: (object) =>
      matchesLabels(labels, object.metadata.labels) &&
      fields.every(({ path, equal, value }) => (asText(valueAt(object, ...path)) === value) === equal),
  };
}
