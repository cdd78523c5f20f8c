// Bindings sent down one ScheduleMany stream, each decided among 100 clusters, and stored.
import { once } from 'node:events';
import { grpcClient } from '../support/grpc.ts';
import { byRoom, namespace } from '../support/objects.ts';
import { controlPlane } from './control-plane.ts';
import { simulatedFleet } from './simulated-fleet.ts';

const [CLUSTERS, WARM_UP, COUNT] = [100, 2000, 10_000];

const request = (name, omitVerdicts) => ({
  omitVerdicts,
  binding: {
    metadata: { namespace: 'load', name },
    spec: {
      resource: { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'load', name },
      replicas: 3,
      replicaRequirements: { resourceRequest: { cpu: '10m' } },
      placement: byRoom,
    },
  },
});

export async function submissions(bench) {
  const { progress, record } = bench;
  progress(`joining ${CLUSTERS} simulated members`);
  const [fleet, plane] = [await simulatedFleet(bench, CLUSTERS), await controlPlane(bench)];
  await plane.join(fleet);
  await plane.api.create(namespace('load'));

  async function rateOf(step, count, omitVerdicts) {
    await plane.settled();
    const { stream, received, ended } = grpcClient('Scheduler', plane.grpcPort, plane.api).open('ScheduleMany');
    let placed = 0;
    stream.on('data', () => progress(step, (placed += Number(received.pop().reason === 'Success')), count));
    const start = performance.now();
    for (let index = 0; index < count; index++) {
      if (!stream.write(request(`${step}-${index}`, omitVerdicts))) await once(stream, 'drain');
    }
    stream.end();
    const outcome = await ended;
    if (placed < count) throw new Error(`${placed} of ${count} were placed, and the stream ended with ${outcome}`);
    return (count * 1000) / (performance.now() - start);
  }
  await rateOf('warming', WARM_UP);
  record('Bindings decided and stored over ScheduleMany', await rateOf('submitting', COUNT, true), '/s', {
    least: 3000,
  });
  record('The same, answered with every verdict', await rateOf('explaining', COUNT, false), '/s');
}
