// Two replicas of each service.
import { SERVICES } from '@flotilla/runtime';
import { supervise } from './process.ts';

export const [API_PORT, GRPC_PORT] = [5443, 5444];
const METRICS_PORT = 9090;
const ACTIVITY_COUNTERS = /^flotilla_(?:reconciles|rpcs|agent_works_sent)_total(?:\{.*\})? (\d+)$/gm;

/** Short enough that an outage makes a member not Ready. */
const QUICK_PROBES = {
  FLOTILLA_CLUSTER_STATUS_UPDATE_FREQUENCY: '2s',
  FLOTILLA_CLUSTER_FAILURE_THRESHOLD: '3s',
  FLOTILLA_CLUSTER_SUCCESS_THRESHOLD: '1s',
  FLOTILLA_CLUSTER_MONITOR_GRACE_PERIOD: '20s',
};

function newReplica(run, host, service, env) {
  const args = ['serve', service, '--host', host.address, '--grpc-port', GRPC_PORT, '--metrics-port', METRICS_PORT];
  async function probe(path) {
    const reply = await fetch(`http://${host.address}:${METRICS_PORT}${path}`, { signal: AbortSignal.timeout(5000) });
    return reply.text();
  }
  return Object.assign(supervise(run, host, args, { ...QUICK_PROBES, ...env }, /"msg":"ready"/), {
    isReady: async () => (await probe('/readyz')) === 'ok',
    metrics: () => probe('/metrics'),
    activity: async () =>
      [...(await probe('/metrics')).matchAll(ACTIVITY_COUNTERS)].reduce((sum, [, n]) => sum + Number(n), 0),
  });
}

/** By service. None is started. */
export async function prepareServices(run, newHost, env) {
  const services = {};
  for (const service of SERVICES) {
    const hosts = await Promise.all(['a', 'b'].map((one) => newHost(`${service}-${one}`)));
    services[service] = hosts.map((host) => newReplica(run, host, service, env));
  }
  return services;
}
