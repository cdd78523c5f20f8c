import { Readable } from 'node:stream';
import { FlotillaError } from '@flotilla/base';
import { keyOf } from '@flotilla/kube';
import type { Call, Handler, wire } from '@flotilla/rpc';

/** Enough that their commits share round trips and fsyncs. */
const MAX_AT_ONCE = 128;

type Outcome = { readonly response: wire.ScheduleResponse } | { readonly error: unknown };

/** Answers in the order asked. Requests overlap, except that those for one binding take turns. */
export async function* scheduleMany(
  schedule: Handler<wire.ScheduleRequest, wire.ScheduleResponse>,
  requests: AsyncIterable<wire.ScheduleRequest>,
  call: Call,
): AsyncIterable<wire.ScheduleResponse> {
  const latest = new Map<string, Promise<Outcome>>();

  // A failure travels as a value, or it would overtake the responses that are due before it.
  async function answer(request: wire.ScheduleRequest): Promise<Outcome> {
    const key = keyOf({ name: '', ...request.binding?.metadata });
    const run = () =>
      schedule(request, call).then(
        (response) => ({ response }),
        (error: unknown) => ({ error }),
      );
    const outcome: Promise<Outcome> = latest.get(key)?.then((before) => ('error' in before ? before : run())) ?? run();
    latest.set(key, outcome);
    if ('response' in (await outcome) && latest.get(key) === outcome) latest.delete(key);
    return outcome;
  }

  let index = 0;
  const outcomes = Readable.from(requests).map(answer, { concurrency: MAX_AT_ONCE }) as AsyncIterable<Outcome>;
  for await (const outcome of outcomes) {
    if ('error' in outcome) {
      const { error: cause } = outcome;
      throw cause instanceof FlotillaError
        ? new FlotillaError(cause.code, `request ${index}: ${cause.message}`, { cause })
        : cause;
    }
    yield outcome.response;
    index++;
  }
}
