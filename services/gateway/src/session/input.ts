import { describeFields, FlotillaError } from '@flotilla/base';
import { isObject, jsonEqual, parseUntrustedJson } from '@flotilla/base/json';
import { conform, type Schema } from '@flotilla/kube/schema';
import { AGENT_LIMITS } from '@flotilla/rpc/agent';

const MAX_FAULTS_NAMED = 3;

/** JSON from an agent. It is taken as it is or not at all, since both ends go by its digest. */
export function checkedJson(what: string, bytes: Buffer | undefined, schema: Schema, maxBytes: number): unknown {
  const { length } = bytes ?? '';
  if (length > maxBytes) {
    throw new FlotillaError('RequestEntityTooLarge', `${what} has ${length} bytes, and the limit is ${maxBytes}`);
  }
  const sent = parseUntrustedJson(bytes?.toString() ?? '');
  if (!isObject(sent)) throw new FlotillaError('Invalid', `${what} must be a JSON object`);
  const { value, mistyped, invalid, unknown } = conform(sent, schema);
  const faults = [...mistyped, ...invalid, ...unknown.map((field) => ({ field, message: 'is not known' }))];
  if (faults.length === 0 && jsonEqual(value, sent)) return sent;
  throw new FlotillaError(
    'Invalid',
    `${what} is not valid: ${describeFields(faults.slice(0, MAX_FAULTS_NAMED)) || 'it has a null'}`,
  );
}

export function checkReportCount(count: number): void {
  if (count > AGENT_LIMITS.reportsInMessage) {
    throw new FlotillaError('RequestEntityTooLarge', `a message may have ${AGENT_LIMITS.reportsInMessage} reports`);
  }
}
