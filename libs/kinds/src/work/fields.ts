import type { DriftedField } from './kind.ts';

const MOST_FIELDS_NAMED = 10;

/** Such as `data.mode (by tuning-operator), data.size`. It never has their values, which may be secret. */
export function describeFieldsOf(fields: readonly (DriftedField | string)[]): string {
  const named = fields
    .slice(0, MOST_FIELDS_NAMED)
    .map((one) => (typeof one === 'string' ? one : one.manager ? `${one.field} (by ${one.manager})` : one.field));
  const more = fields.length - named.length;
  return named.join(', ') + (more > 0 ? ` and ${more} more` : '');
}
