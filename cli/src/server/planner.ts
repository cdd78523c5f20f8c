// Makes each preview in a process of its own, so that none can hold up the control plane or use up its memory.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Planner, PlanWorkerReply } from '@flotilla/api';
import { FlotillaError } from '@flotilla/base';
import { stringifyJson } from '@flotilla/base/json';
import type { Logger } from '@flotilla/runtime';

const [MIN_HEAP_MIB, MAX_HEAP_MIB] = [128, 768];
/** For what the worker needs besides its heap, and for the server to grow meanwhile. */
const SPARE_MIB = 256;
/** The build puts it beside the command. */
const WORKER = new URL('plan-worker.mjs', import.meta.url);

/** Both are in bytes, and a `limit` of 0 is none. A container that passes its limit is killed whole, server and all. */
export function heapWithin(limit: number, used: number): number {
  const room = Math.floor(((limit || Infinity) - used) / 2 ** 20) - SPARE_MIB;
  if (room >= MIN_HEAP_MIB) return Math.min(room, MAX_HEAP_MIB);
  const needed = MIN_HEAP_MIB + SPARE_MIB;
  throw new FlotillaError('ServiceUnavailable', `a plan needs ${needed} MiB free under the server's memory limit`);
}

export const plannerInChildProcess =
  (log: Logger): Planner =>
  async (action, state, signal) => {
    signal.throwIfAborted();
    const heapMib = heapWithin(process.constrainedMemory(), process.memoryUsage.rss());
    const worker = fork(WORKER, {
      execArgv: [`--max-old-space-size=${heapMib}`],
      stdio: ['pipe', 'ignore', 'pipe', 'ipc'],
    });
    const kill = () => void worker.kill('SIGKILL');
    let reply: PlanWorkerReply | undefined;
    worker.once('message', (message: PlanWorkerReply) => {
      reply = message;
      kill();
    });
    signal.addEventListener('abort', kill);
    async function* input() {
      yield `${stringifyJson(action)}\n`;
      yield* state;
    }
    try {
      await once(worker, 'spawn');
      // A broken pipe is no cause: the worker's end is.
      const sending = pipeline(input, worker.stdin as Writable).catch((error: unknown) => {
        kill();
        return error;
      });
      const [refusal, stderr] = await Promise.all([sending, text(worker.stderr as Readable), once(worker, 'close')]);
      if (refusal instanceof FlotillaError) throw refusal;
      if (reply && 'plan' in reply) return reply.plan;
      if (reply) throw new FlotillaError('Invalid', reply.failure);
      signal.throwIfAborted();
      if (stderr.includes('heap out of memory')) {
        throw new FlotillaError('RequestEntityTooLarge', `the plan needs more than its ${heapMib} MiB of memory`);
      }
      log.error({ stderr, code: worker.exitCode, signal: worker.signalCode }, 'a preview failed');
      throw new FlotillaError('InternalError', 'the plan failed: see the log of the server');
    } finally {
      signal.removeEventListener('abort', kill);
      kill();
    }
  };
