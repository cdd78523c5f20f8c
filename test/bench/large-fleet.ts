// A large fleet, and what runs on it. Clusters form cells of three, and each policy sends its workloads to one cell.
import { deployment, evenly, namespace, policy, withMetadata } from '../support/objects.ts';
import { inParallel } from '../support/in-parallel.ts';
import { controlPlane } from './control-plane.ts';
import { countedFleet } from './simulated-fleet.ts';

/** The last cluster is in no cell. */
const [CLUSTERS, CELLS, NAMESPACES] = [100, 33, 50];
const WORKLOADS_PER_POLICY = 10;

export async function largeFleet(bench) {
  const policies = bench.workloads / WORKLOADS_PER_POLICY;
  const teamOf = (index) => index % policies;
  const namespaceOf = (index) => `shop-${teamOf(index) % NAMESPACES}`;
  const labelsOf = (index) => ({ team: `team-${teamOf(index)}` });
  const workload = (index, name = `app-${index}`) =>
    withMetadata(deployment(namespaceOf(index), name, 12, { cpu: '10m' }), { labels: labelsOf(index) });
  const placementOn = (cell) => ({
    clusterAffinity: { labelSelector: { matchLabels: { cell: `${cell}` } } },
    ...evenly,
  });
  const policyOf = (team) =>
    policy(`team-${team}`, workload(team), placementOn(team % CELLS), {
      resourceSelectors: [
        { apiVersion: 'apps/v1', kind: 'Deployment', labelSelector: { matchLabels: labelsOf(team) } },
      ],
    });

  const { members, writes, copiesMade, untilMembers } = await countedFleet(bench, CLUSTERS);
  const plane = await controlPlane(bench);
  bench.progress(`joining ${CLUSTERS} simulated members`);
  const clusters = await plane.join(members, (index) => (index < CELLS * 3 ? { cell: `${index % CELLS}` } : {}));
  bench.progress('namespaces');
  await inParallel(NAMESPACES, (index) => plane.api.create(namespace(`shop-${index}`)));
  await untilMembers(() => writes.length >= NAMESPACES * CLUSTERS);
  await inParallel(policies, (team) => {
    bench.progress('policies', team, policies);
    return plane.api.create(policyOf(team));
  });
  await plane.settled();

  return {
    plane,
    clusters,
    workload,
    policyOf,
    placementOn,
    teamOf,
    cellOf: (index) => teamOf(index) % CELLS,
    writes,
    copiesMade,
    untilMembers,
  };
}
