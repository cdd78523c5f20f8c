/** Kubernetes' Status reasons, and two that only the store gives. */
export type ErrorCode =
  | 'BadRequest'
  | 'Unauthorized'
  | 'Forbidden'
  | 'NotFound'
  | 'MethodNotAllowed'
  | 'AlreadyExists'
  | 'Conflict'
  | 'Expired'
  | 'RequestEntityTooLarge'
  | 'UnsupportedMediaType'
  | 'Invalid'
  | 'TooManyRequests'
  | 'InternalError'
  | 'ServiceUnavailable'
  /** The writer no longer holds its lease. */
  | 'Fenced'
  /** A commit was sent and no reply came: it may or may not be stored. */
  | 'OutcomeUnknown';

export interface FieldError {
  readonly field: string;
  readonly message: string;
  /** Kubernetes' type of cause, if not `FieldValueInvalid`. */
  readonly reason?: string;
}

interface ErrorDetails {
  readonly cause?: unknown;
  readonly subject?: { readonly group: string; readonly kind: string; readonly name: string };
  readonly fields?: readonly FieldError[];
  /** No retry can succeed until an input changes: a script's own error, say, or a client's failed precondition. */
  readonly final?: boolean;
}

export class FlotillaError extends Error {
  override readonly name = 'FlotillaError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message, 'cause' in details ? { cause: details.cause } : undefined);
  }
}

export const hasCode = (error: unknown, ...codes: ErrorCode[]): error is FlotillaError =>
  error instanceof FlotillaError && codes.includes(error.code);

/** A `catch` handler that turns the errors named into `undefined`. */
export const ignoring =
  (...codes: ErrorCode[]) =>
  (error: unknown): undefined => {
    if (!hasCode(error, ...codes)) throw error;
  };

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

const MAX_FAULTS_NAMED = 100;
const MAX_FAULT_LENGTH = 4096;

const shortened = (text: string) => (text.length > MAX_FAULT_LENGTH ? `${text.slice(0, MAX_FAULT_LENGTH)}…` : text);

/** As many as a reply names. Each repeats its path, so all of them can be far larger than the input. */
export const namedFaults = (fields: readonly FieldError[]): FieldError[] =>
  fields
    .slice(0, MAX_FAULTS_NAMED)
    .map((fault) => ({ ...fault, field: shortened(fault.field), message: shortened(fault.message) }));

export function describeFields(fields: readonly FieldError[]): string {
  const named = namedFaults(fields).map(({ field, message }) => `${field}: ${message}`);
  return [...named, ...(fields.length > named.length ? [`and ${fields.length - named.length} more`] : [])].join('; ');
}

export const isFinal = (error: unknown): boolean => error instanceof FlotillaError && error.details.final === true;

export const isAbort = (error: unknown): boolean => error instanceof Error && error.name === 'AbortError';
