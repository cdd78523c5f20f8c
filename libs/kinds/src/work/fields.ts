import { firstFew } from '@flotilla/base';
import type { DriftedField } from './kind.ts';

const MAX_FIELDS_NAMED = 10;

/** Such as `data.mode (by tuning-operator), data.size`. It never has their values, which may be secret. */
export function describeFieldsOf(fields: readonly (DriftedField | string)[]): string {
  const named = fields.map((one) =>
    typeof one === 'string' ? one : one.manager ? `${one.field} (by ${one.manager})` : one.field,
  );
  return firstFew(named, MAX_FIELDS_NAMED);
}
