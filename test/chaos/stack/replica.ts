// One process of one service.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { reservePort } from '@flotilla/store';
import { flotilla } from '../../support/flotilla.ts';
import { until } from '../../support/until.ts';

const ACTIVITY_COUNTERS = /^flotilla_(?:reconciles|rpcs|agent_works_sent)_total(?:\{.*\})? (\d+)$/gm;

export async function newReplica({ directory, defer, signal }, service, name, env) {
  const [port, grpcPort, metricsPort] = await Promise.all([reservePort(), reservePort(), reservePort()]);
  const args = ['serve', service, '--port', port, '--grpc-port', grpcPort, '--metrics-port', metricsPort];
  const crashes = [];
  let running;
  let isMeantToRun = false;

  async function launch() {
    signal.throwIfAborted();
    const { exit, output, printed } = (running = flotilla(args, env));
    void exit.then((code) => {
      appendFileSync(join(directory, `${name}.log`), output());
      if (isMeantToRun) crashes.push({ problem: 'a process ended by itself', name, code, log: output().slice(-2000) });
    });
    await printed(/"msg":"ready"/);
    return true;
  }

  async function probe(path) {
    const reply = await fetch(`http://127.0.0.1:${metricsPort}${path}`, { signal: AbortSignal.timeout(5000) });
    return reply.text();
  }

  const replica = {
    name,
    port,
    grpcPort,
    crashes,
    /** As a supervisor would, it tries again: a service does not start while Redis is down. */
    async start() {
      isMeantToRun = await until(`${name} starts`, launch, { intervalMs: 1000 });
    },
    async kill() {
      isMeantToRun = false;
      await running?.stop('SIGKILL');
    },
    pause: () => void running.stop('SIGSTOP'),
    resume: () => void running.stop('SIGCONT'),
    isReady: async () => (await probe('/readyz')) === 'ok',
    metrics: () => probe('/metrics'),
    activity: async () =>
      [...(await replica.metrics()).matchAll(ACTIVITY_COUNTERS)].reduce((sum, [, n]) => sum + Number(n), 0),
  };
  defer(replica.kill);
  return replica;
}
