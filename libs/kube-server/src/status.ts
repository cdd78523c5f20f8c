import { type ErrorCode, FlotillaError, messageOf, namedFaults } from '@flotilla/base';
import { numberAt } from '@flotilla/base/json';

const HTTP_CODES: Record<ErrorCode, number> = {
  BadRequest: 400,
  Unauthorized: 401,
  Forbidden: 403,
  NotFound: 404,
  MethodNotAllowed: 405,
  AlreadyExists: 409,
  Conflict: 409,
  Expired: 410,
  RequestEntityTooLarge: 413,
  UnsupportedMediaType: 415,
  Invalid: 422,
  TooManyRequests: 429,
  InternalError: 500,
  ServiceUnavailable: 503,
  Fenced: 503,
  OutcomeUnknown: 504,
};

export const STATUS_HEADER = { kind: 'Status', apiVersion: 'v1', metadata: {} };

function classify(error: unknown): FlotillaError {
  if (error instanceof FlotillaError) return error;
  // Fastify's own refusals carry an HTTP code.
  const code = numberAt(error, 'statusCode') ?? 500;
  if (code === 413) return new FlotillaError('RequestEntityTooLarge', 'the body is larger than the limit of 3 MiB');
  if (code < 500) return new FlotillaError(code === 415 ? 'UnsupportedMediaType' : 'BadRequest', messageOf(error));
  return new FlotillaError('InternalError', 'internal error: see the log of the server');
}

export function failureStatus(error: unknown) {
  const { code, message, details } = classify(error);
  const causes =
    details.fields && namedFaults(details.fields).map((fault) => ({ reason: 'FieldValueInvalid', ...fault }));
  return {
    ...STATUS_HEADER,
    status: 'Failure',
    message,
    reason: code === 'OutcomeUnknown' ? 'Timeout' : code,
    details: (details.subject ?? causes) && { ...details.subject, causes },
    code: HTTP_CODES[code],
  };
}

const MAX_WARNINGS = 20;
const MAX_WARNING_LENGTH = 256;

/** Warnings quote users' field names, and a header takes only printable ASCII. */
export const warningHeaders = (warnings: Iterable<string>): string[] =>
  [...warnings].slice(0, MAX_WARNINGS).map((text) => {
    const printable = text.slice(0, MAX_WARNING_LENGTH).replace(/[^ -~]/g, '?');
    return `299 - ${JSON.stringify(printable)}`;
  });
