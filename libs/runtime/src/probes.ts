import { fastify } from 'fastify';
import { type Address, listening } from './address.ts';
import type { Runtime } from './runtime.ts';

export interface ProbeReply {
  readonly code: number;
  readonly text: string;
}

const alive = (): Promise<ProbeReply> => Promise.resolve({ code: 200, text: 'ok' });

/** Liveness, readiness and Prometheus metrics, by path. */
export const probesOf = (runtime: Runtime): Record<string, () => Promise<ProbeReply>> => ({
  '/healthz': alive,
  '/livez': alive,
  async '/readyz'() {
    const fault = await runtime.whyNotReady();
    return fault === undefined ? alive() : { code: 503, text: fault };
  },
  '/metrics': async () => ({ code: 200, text: await runtime.metrics.registry.metrics() }),
});

/** Serves the probes alone over plain HTTP, for supervisors and scrapers that hold no token. */
export async function serveProbes(runtime: Runtime, address: Address): Promise<void> {
  const server = fastify();
  for (const [path, probe] of Object.entries(probesOf(runtime))) {
    server.get(path, async (_request, reply) => {
      const { code, text } = await probe();
      return reply.code(code).send(text);
    });
  }
  await listening(address, server.listen(address));
  runtime.closeOnStop(() => server.close());
}
