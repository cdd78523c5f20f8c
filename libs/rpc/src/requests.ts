// Checks that the handlers of several services share.
import { describeFields, type FieldError, FlotillaError, hasCode } from '@flotilla/base';

export const invalidFields = (fields: readonly FieldError[]) =>
  new FlotillaError('Invalid', describeFields(fields), { fields });
export const invalidField = (field: string, message: string) => invalidFields([{ field, message }]);

/** Names the faults of an object by their paths within the request. */
export function within<T>(path: string, check: () => T): T {
  try {
    return check();
  } catch (error) {
    if (hasCode(error, 'BadRequest')) throw invalidField(path, error.message);
    if (!hasCode(error, 'Invalid') || !error.details.fields) throw error;
    throw invalidFields(error.details.fields.map(({ field, message }) => ({ field: `${path}.${field}`, message })));
  }
}

export function required(field: string, value: string | undefined): string {
  if (!value) throw invalidField(field, 'is required');
  return value;
}
