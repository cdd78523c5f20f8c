// Label selectors as kubectl's `-l` takes and shows them.
import { describeFields, FlotillaError } from '@flotilla/base';
import { checkRequirementText, type LabelSelector, type Requirement } from './label-selector.ts';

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

/** The text of each requirement. */
export const labelSelectorTerms = (text: string): string[] =>
  text.trim() ? text.split(COMMA_OUTSIDE_PARENTHESES) : [];

export const parseLabelSelector = (text: string): LabelSelector => ({
  matchExpressions: labelSelectorTerms(text).map(parseRequirement),
});

export function formatLabelSelector({ matchLabels = {}, matchExpressions = [] }: LabelSelector): string {
  const expressions = matchExpressions.map(({ key, operator, values }) =>
    values?.length ? `${key} ${operator.toLowerCase()} (${values.join(',')})` : operator === 'Exists' ? key : `!${key}`,
  );
  return [...Object.entries(matchLabels).map(([key, value]) => `${key}=${value}`), ...expressions].join(',');
}
