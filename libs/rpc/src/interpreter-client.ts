import { setImmediate as nextTurn } from 'node:timers/promises';
import { groupKindOf } from '@flotilla/kube';
import type { Interpreter } from '@flotilla/rules';
import type { Ports } from '@flotilla/runtime';
import type { InterpretResponse, Question } from './generated/messages.ts';
import { Interpret } from './methods.ts';
import { askingInterpreter } from './questions.ts';
import type { Call, CallOptions, RpcClient } from './transport.ts';

const BATCH_BYTES = 1 << 20;

interface Batch {
  readonly questions: Question[];
  readonly reply: Promise<InterpretResponse>;
  bytes: number;
}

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

  return askingInterpreter(async (question, object) => {
    const kind = groupKindOf(object);
    const current = open.get(kind);
    const batch = current && current.bytes < BATCH_BYTES ? current : newBatch(kind);
    open.set(kind, batch);
    const index = batch.questions.push(question) - 1;
    batch.bytes += (question.object?.length ?? 0) + (question.argument?.length ?? 0);
    return (await batch.reply).answers?.[index] ?? { error: 'no answer came' };
  });
}
