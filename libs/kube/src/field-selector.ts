// Field selectors as kubectl's `--field-selector` takes them.
import { FlotillaError } from '@flotilla/base';
import { valueAt } from '@flotilla/base/json';
import { termsWithinLimits } from './selector-limits.ts';

export interface FieldRequirement {
  readonly path: readonly string[];
  readonly equal: boolean;
  readonly value: string;
}

/** With `selectable`, it refuses any other field. */
export function parseFieldSelector(text: string, selectable?: readonly string[]): FieldRequirement[] {
  return fieldSelectorTerms(text).map((term) => {
    const [, field = term, operator, value = ''] = /^([^!=]*)(==?|!=)(.*)$/s.exec(term) ?? [];
    if (!operator || selectable?.includes(field) === false) {
      const fields = selectable ? `one of ${selectable.join(', ')}` : 'a field';
      throw new FlotillaError('BadRequest', `fieldSelector: "${term}" must compare ${fields}`);
    }
    return { path: field.split('.'), equal: operator !== '!=', value: value.replace(/\\(.)/gs, '$1') };
  });
}

/** A backslash escapes the next character, which may be a comma or another backslash. */
export const fieldSelectorTerms = (text: string): string[] =>
  termsWithinLimits('fieldSelector', text, (all) => all.match(/(?:\\.?|[^\\,])+/gs) ?? []);

export const nameSelector = (name: string): string => `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`;

const asText = (value: unknown) =>
  typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? String(value) : '';

export const matchesFields = (fields: readonly FieldRequirement[], object: object): boolean =>
  fields.every(({ path, equal, value }) => (asText(valueAt(object, ...path)) === value) === equal);
