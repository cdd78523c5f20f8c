// The interpreter's operations as they travel.
import { FlotillaError, messageOf } from '@flotilla/base';
import { mapValues, parseJson, stringifyJson } from '@flotilla/base/json';
import type { Operation } from '@flotilla/kinds/customization';
import { type KubeObject, type ObjectType, redacted, withMetadata } from '@flotilla/kube';
import type { Interpreter } from '@flotilla/rules';
import type { Answer, Question } from './generated/messages.ts';

export const OPERATION_CODES = {
  InterpretReplica: 'OPERATION_INTERPRET_REPLICA',
  InterpretComponent: 'OPERATION_INTERPRET_COMPONENT',
  InterpretDependency: 'OPERATION_INTERPRET_DEPENDENCY',
  ReviseReplica: 'OPERATION_REVISE_REPLICA',
  Retain: 'OPERATION_RETAIN',
  InterpretStatus: 'OPERATION_INTERPRET_STATUS',
  InterpretHealth: 'OPERATION_INTERPRET_HEALTH',
  AggregateStatus: 'OPERATION_AGGREGATE_STATUS',
} as const satisfies Record<Operation, Question['operation']>;

export const DEFINED_OPERATIONS = 'OPERATION_DEFINED_OPERATIONS' as const;

export const toJsonBytes = (value: unknown): Buffer | undefined =>
  value === undefined ? undefined : Buffer.from(stringifyJson(value));
export const fromJsonBytes = (bytes: Buffer | undefined): unknown =>
  bytes?.length ? parseJson(bytes.toString()) : undefined;

const ruleFailure = (operation: string, object: KubeObject, { error = '', busy, final }: Answer): FlotillaError =>
  new FlotillaError(
    busy ? 'ServiceUnavailable' : 'Invalid',
    `${operation} failed for ${object.kind}: ${redacted(error, object)}`,
    { final },
  );

/** An interpreter that puts each operation to `send`. */
export function askingInterpreter(send: (question: Question, object: KubeObject) => Promise<Answer>): Interpreter {
  /** Questions about one object come in a row. The record of its fields' owners is half of it, and no rule's business. */
  let last: { object: KubeObject; bytes?: Buffer } | undefined;
  function bytesOf(object: KubeObject): Buffer | undefined {
    if (last?.object !== object) {
      last = { object, bytes: toJsonBytes(withMetadata(object, { managedFields: undefined })) };
    }
    return last.bytes;
  }

  const ask =
    <Result>(operation: Operation | 'definedOperations') =>
    async (object: KubeObject, argument?: unknown): Promise<Result> => {
      const question = {
        operation: operation === 'definedOperations' ? DEFINED_OPERATIONS : OPERATION_CODES[operation],
        object: bytesOf(object),
        argument: toJsonBytes(argument),
      };
      const answer = await send(question, object);
      if (answer.error) throw ruleFailure(operation, object, answer);
      return fromJsonBytes(answer.result) as Result;
    };

  return {
    InterpretReplica: ask('InterpretReplica'),
    InterpretComponent: ask('InterpretComponent'),
    InterpretDependency: ask('InterpretDependency'),
    ReviseReplica: ask('ReviseReplica'),
    Retain: ask('Retain'),
    InterpretStatus: ask('InterpretStatus'),
    InterpretHealth: ask('InterpretHealth'),
    AggregateStatus: ask('AggregateStatus'),
    definedOperations: ({ apiVersion, kind }) =>
      ask<Operation[]>('definedOperations')({ apiVersion, kind, metadata: { name: '' } }),
  };
}

type AnyOperation = (object: KubeObject, argument: unknown) => Promise<unknown>;

/** Runs an operation in this process, unless `isRemote` says that its kind's rules are elsewhere. */
export function eitherInterpreter(
  local: Interpreter,
  remote: Interpreter,
  isRemote: (type: ObjectType) => boolean,
): Interpreter {
  const [here, there] = [local, remote] as unknown as Record<string, AnyOperation>[];
  const operations = mapValues(here ?? {}, (runHere, name): AnyOperation => (object, argument) => {
    if (isRemote(object)) return (there?.[name] as AnyOperation)(object, argument);
    return runHere(object, argument).catch((cause: unknown) => {
      // Only a script says otherwise. A bundled rule is pure, so what it refuses once it always will.
      const final = !(cause instanceof FlotillaError) || (cause.details.final ?? true);
      throw ruleFailure(name, object, { error: messageOf(cause), final });
    });
  });
  return operations as unknown as Interpreter;
}
