// Label selectors as kubectl's `-l` takes and shows them.
import { describeFields, FlotillaError } from '@flotilla/base';
import { checkRequirementText, type LabelSelector, type Requirement } from './label-selector.ts';
import { termsWithinLimits } from './selector-limits.ts';

const TERM = /^(?:!\s*([^\s!=<>()]+)|([^\s!=<>()]+)(?:\s*(==?|!=|>|<)\s*([^\s()]*)|\s+(in|notin)\s*\(([^()]*)\))?)$/;
const OPERATORS = new Map(
  Object.entries({ '=': 'In', '==': 'In', in: 'In', '!=': 'NotIn', notin: 'NotIn', '>': 'Gt', '<': 'Lt' }),
);
const UP_TO_COMMA = /((?:\([^()]*\)|[^,])*),/gy;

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

const splitTerms = (text: string) => [...`${text},`.matchAll(UP_TO_COMMA)].map(([, term = '']) => term);

/** The text of each requirement. */
export const labelSelectorTerms = (text: string): string[] =>
  text.trim() ? termsWithinLimits('labelSelector', text, splitTerms) : [];

export const parseLabelSelector = (text: string): LabelSelector => ({
  matchExpressions: labelSelectorTerms(text).map(parseRequirement),
});

function formatRequirement({ key, operator, values = [] }: Requirement): string {
  if (operator === 'Gt' || operator === 'Lt') return `${key}${operator === 'Gt' ? '>' : '<'}${values.join()}`;
  if (values.length > 0) return `${key} ${operator.toLowerCase()} (${values.join()})`;
  return operator === 'Exists' ? key : `!${key}`;
}

export function formatLabelSelector({ matchLabels = {}, matchExpressions = [] }: LabelSelector): string {
  const labels = Object.entries(matchLabels).map(([key, value]) => `${key}=${value}`);
  return [...labels, ...matchExpressions.map(formatRequirement)].join();
}
