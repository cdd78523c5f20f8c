import { systemEnvironment, Tasks } from '@flotilla/base';
import { pino } from 'pino';
import { Registry } from 'prom-client';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Connection } from './connection.ts';
import { deletingOnlyInSession } from './delivery-ports.ts';
import { agentMetrics } from './metrics.ts';
import { State } from './works/state.ts';

/** Its gateway sends these changes, and then nothing more. */
function connectionTo(changes) {
  vi.useFakeTimers();
  const clock = { ...systemEnvironment.clock, now: () => Date.now(), monotonic: () => Date.now() };
  const [tasks, requests] = [new Tasks(clock), []];
  onTestFinished(() => tasks.stop().then(() => vi.useRealTimers()));
  async function* sync(incoming) {
    yield { changes };
    for await (const request of incoming) requests.push(Object.keys(request).at(-1));
  }
  const agent = {
    ...systemEnvironment,
    clock,
    tasks,
    log: pino({ level: 'silent' }),
    metrics: agentMetrics(new Registry()),
    bootstrap: {},
    link: () => ({ sync, close: () => undefined }),
  };
  const term = { signal: tasks.signal, isCurrent: () => true };
  const connection = new Connection(agent, term, { access: async () => ({}) }, new State('edge'));
  tasks.spawn(connection.run());
  return { connection, requests };
}

test('while it catches up it shows that it is there, and notices a link that has gone silent', async () => {
  const { requests } = connectionTo({ complete: false });
  await vi.advanceTimersByTimeAsync(11_000);
  expect(requests).toEqual(['hello', 'heartbeat']);
  await vi.advanceTimersByTimeAsync(31_000);
  expect(requests).toEqual(['hello', 'heartbeat', 'hello']);
});

test.each([
  [false, ['PUT']],
  [true, ['PUT', 'DELETE']],
])('only an agent that has all of its Works deletes (complete: %s)', async (complete, expected) => {
  const [{ connection }, sent] = [connectionTo({ complete }), []];
  await vi.advanceTimersByTimeAsync(1);
  const client = deletingOnlyInSession({ request: async (method) => sent.push(method) }, connection);
  await Promise.allSettled([client.request('PUT'), client.request('DELETE')]);
  expect(sent).toEqual(expected);
});
