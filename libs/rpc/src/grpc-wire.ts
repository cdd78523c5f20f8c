// What the gRPC server and client must agree on.
import { type ErrorCode, FlotillaError } from '@flotilla/base';
import { type ServiceError, status } from '@grpc/grpc-js';

export const CALL_ID_HEADER = 'x-request-id';
export const FORWARDED_HEADER = 'flotilla-forwarded';
export const SHARED_OPTIONS = {
  'grpc.max_receive_message_length': 32 << 20,
  // Nothing serves these statistics, and keeping them costs each call.
  'grpc.enable_channelz': 0,
};

/** Of the errors that share a gRPC code, the first is what a client of ours makes of it. */
const GRPC_CODES: Record<ErrorCode, status> = {
  Invalid: status.INVALID_ARGUMENT,
  BadRequest: status.INVALID_ARGUMENT,
  UnsupportedMediaType: status.INVALID_ARGUMENT,
  Unauthorized: status.UNAUTHENTICATED,
  Forbidden: status.PERMISSION_DENIED,
  NotFound: status.NOT_FOUND,
  MethodNotAllowed: status.FAILED_PRECONDITION,
  AlreadyExists: status.ALREADY_EXISTS,
  Conflict: status.ABORTED,
  Expired: status.OUT_OF_RANGE,
  RequestEntityTooLarge: status.RESOURCE_EXHAUSTED,
  TooManyRequests: status.RESOURCE_EXHAUSTED,
  InternalError: status.INTERNAL,
  ServiceUnavailable: status.UNAVAILABLE,
  Fenced: status.UNAVAILABLE,
  OutcomeUnknown: status.UNAVAILABLE,
};

/** The text travels in a trailer, and a long one makes clients drop the connection. */
const MAX_DETAILS_LENGTH = 2000;

export const toGrpcStatus = (error: unknown): { code: status; details: string } =>
  error instanceof FlotillaError
    ? { code: GRPC_CODES[error.code], details: Array.from(error.message).slice(0, MAX_DETAILS_LENGTH).join('') }
    : { code: status.INTERNAL, details: 'internal error: see the log of the service' };

export function fromGrpcError({ code, details }: ServiceError): FlotillaError {
  const known = (Object.keys(GRPC_CODES) as ErrorCode[]).find((one) => GRPC_CODES[one] === code);
  return new FlotillaError(known ?? 'ServiceUnavailable', details);
}
