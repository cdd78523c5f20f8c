import { setImmediate as nextTurn } from 'node:timers/promises';
import { FlotillaError } from '@flotilla/base';
import { parseJson, stringifyJson } from '@flotilla/base/json';
import type { Operation } from '@flotilla/kinds/customization';
import { groupKindOf, type KubeObject, redacted, withMetadata } from '@flotilla/kube';
import type { Interpreter } from '@flotilla/rules';
import type { Ports } from '@flotilla/runtime';
import type { Answer, InterpretResponse, Question } from './generated/messages.ts';
import { Interpret } from './methods.ts';
import type { Call, CallOptions, RpcClient } from './transport.ts';

const BATCH_BYTES = 1 << 20;

interface Batch {
  readonly questions: Question[];
  readonly reply: Promise<InterpretResponse>;
  bytes: number;
}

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

export const ruleFailure = (
  operation: string,
  object: KubeObject,
  { error = '', busy, final }: Answer,
): FlotillaError =>
  new FlotillaError(
    busy ? 'ServiceUnavailable' : 'Invalid',
    `${operation} failed for ${object.kind}: ${redacted(error, object)}`,
    { final },
  );

/**
 * An interpreter behind an RPC. The questions about one kind that are asked in one turn of the event loop travel
 * together. Kinds travel apart, because a batch is as slow as its slowest script.
 */
export function remoteInterpreter(
  ports: Ports<'cache' | 'tasks'>,
  rpc: RpcClient,
  address: string | (() => string),
  onBehalfOf?: Call,
): Interpreter {
  const { signal, id }: CallOptions = onBehalfOf ?? ports.tasks;
  const open = new Map<string, Batch>();

  function newBatch(kind: string): Batch {
    const questions: Question[] = [];
    const reply = nextTurn().then(() => {
      if (open.get(kind)?.questions === questions) open.delete(kind);
      // The interpreter must know at least what the caller does, or it could take a kind for unknown.
      const request = { questions, leastRevision: ports.cache.revision };
      return rpc.call(typeof address === 'string' ? address : address(), Interpret, request, { signal, id });
    });
    return { questions, reply, bytes: 0 };
  }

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
      const kind = groupKindOf(object);
      const current = open.get(kind);
      const batch = current && current.bytes < BATCH_BYTES ? current : newBatch(kind);
      open.set(kind, batch);
      const index = batch.questions.push(question) - 1;
      batch.bytes += (question.object?.length ?? 0) + (question.argument?.length ?? 0);
      const answer = (await batch.reply).answers?.[index] ?? { error: 'no answer came' };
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
