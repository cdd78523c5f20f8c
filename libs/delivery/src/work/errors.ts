import { type ErrorCode, FlotillaError } from '@flotilla/base';
import type { ApplyErrorReason } from '@flotilla/kinds/work';

/** A manifest was not applied, for a reason that has its own advice. */
export class ApplyError extends FlotillaError {
  constructor(
    readonly reason: ApplyErrorReason,
    message: string,
    code: ErrorCode = 'Forbidden',
    final?: boolean,
  ) {
    super(code, message, { final });
  }
}

/** No answer has come from the interpreter since this time. That says nothing about the member. */
export class InterpreterOutage extends FlotillaError {
  constructor(
    readonly since: number,
    message: string,
  ) {
    super('ServiceUnavailable', message);
  }
}
