import { fastify } from 'fastify';
import { type Address, listening } from './address.ts';
import type { Ports } from './ports.ts';

export interface ProbeReply {
  readonly code: number;
  readonly text: string;
}

type ProbePorts = Ports<'metrics' | 'objects' | 'whyNotReady'>;

const alive = (): Promise<ProbeReply> => Promise.resolve({ code: 200, text: 'ok' });

/** Liveness, readiness and Prometheus metrics, by path. */
export const probesOf = (ports: ProbePorts): Record<string, () => Promise<ProbeReply>> => ({
  '/healthz': alive,
  '/livez': alive,
  async '/readyz'() {
    const fault = await ports.whyNotReady();
    if (fault !== undefined) return { code: 503, text: fault };
    // A full store is only a warning: a pod that is not ready could not be sent the deletions that make room.
    const warnings = ports.objects.store.health?.warnings ?? [];
    return { code: 200, text: ['ok', ...warnings.map((one) => `warning: ${one}`)].join('\n') };
  },
  '/metrics': async () => ({ code: 200, text: await ports.metrics.registry.metrics() }),
});

/** Serves the probes alone over plain HTTP, for supervisors and scrapers that hold no token. */
export async function serveProbes(ports: ProbePorts & Ports<'tasks'>, address: Address): Promise<void> {
  const server = fastify();
  for (const [path, probe] of Object.entries(probesOf(ports))) {
    server.get(path, async (_request, reply) => {
      const { code, text } = await probe();
      return reply.code(code).send(text);
    });
  }
  await listening(address, server.listen(address));
  ports.tasks.closeOnStop(() => server.close());
}
