import { destination, type DestinationStream, type Logger, pino, stdTimeFunctions } from 'pino';

export type { Logger };
export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** Cause by cause, and nothing else: a driver's error can carry the command that it sent, users' data included. */
function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return String(error);
  const { message, cause, stack } = error;
  const code = 'code' in error ? error.code : undefined;
  return { code, message, stack: code ? undefined : stack, cause: cause ? describeError(cause) : undefined };
}

/** JSON lines, by default on standard error. Messages are constant, and what varies goes in fields. */
export const createLogger = (
  level: LogLevel,
  stream: DestinationStream = destination({ dest: 2, sync: true }),
): Logger =>
  pino(
    {
      level,
      base: undefined,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeError },
    },
    stream,
  );
