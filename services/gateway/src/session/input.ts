import { describeFields, FlotillaError } from '@flotilla/base';
import { isObject, jsonEqual, parseUntrustedJson } from '@flotilla/base/json';
import { conform, type Schema } from '@flotilla/kube/schema';

const FAULTS_NAMED = 3;

/** JSON from an agent. It is taken as it is or not at all, since both ends go by its digest. */
export function checkedJson(what: string, bytes: Buffer | undefined, schema: Schema, mostBytes: number): unknown {
  const { length } = bytes ?? '';
  if (length > mostBytes) {
    throw new FlotillaError('RequestEntityTooLarge', `${what} has ${length} bytes, and the limit is ${mostBytes}`);
  }
  const sent = parseUntrustedJson(bytes?.toString() ?? '');
  if (!isObject(sent)) throw new FlotillaError('Invalid', `${what} must be a JSON object`);
  const { value, mistyped, invalid, unknown } = conform(sent, schema);
  const faults = [...mistyped, ...invalid, ...unknown.map((field) => ({ field, message: 'is not known' }))];
  if (faults.length === 0 && jsonEqual(value, sent)) return sent;
  throw new FlotillaError(
    'Invalid',
    `${what} is not valid: ${describeFields(faults.slice(0, FAULTS_NAMED)) || 'it has a null'}`,
  );
}
