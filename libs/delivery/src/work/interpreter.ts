import { type Clock, hasCode, isFinal, messageOf } from '@flotilla/base';
import { mapValues } from '@flotilla/base/json';
import { groupKindOf, type KubeObject } from '@flotilla/kube';
import type { Interpreter } from '@flotilla/rules';
import { ApplyError, InterpreterOutage } from './errors.ts';

type Operation = (object: KubeObject, argument: never) => Promise<unknown>;

/** The same interpreter, with errors that cannot be taken for a member's. */
export function withTypedErrors(interpreter: Interpreter, clock: Clock): Interpreter {
  /** By kind, since a slow script makes the interpreter too busy for its own kind only. */
  const downSince = new Map<string, number>();
  const typed =
    (operation: Operation): Operation =>
    async (object, argument) => {
      const kind = groupKindOf(object);
      try {
        const result = await operation(object, argument);
        downSince.delete(kind);
        return result;
      } catch (error) {
        if (hasCode(error, 'Invalid')) {
          downSince.delete(kind);
          throw new ApplyError('RuleFailed', error.message, error.code, isFinal(error));
        }
        const since = downSince.get(kind) ?? clock.now();
        downSince.set(kind, since);
        throw new InterpreterOutage(since, messageOf(error));
      }
    };
  return mapValues<Operation, Operation>(interpreter, typed) as unknown as Interpreter;
}
