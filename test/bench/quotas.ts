// What a quota costs a burst. All of the burst is in one namespace, so every decision draws on the same quota.
import { deployment, evenly, namespace, policy, quota } from '../support/objects.ts';
import { inParallel } from '../support/in-parallel.ts';
import { controlPlane } from './control-plane.ts';
import { median } from './report.ts';
import { countedFleet } from './simulated-fleet.ts';

const [CLUSTERS, BURST, PAIRS] = [3, 500, 5];

function workload(ns, name) {
  const made = deployment(ns, name, CLUSTERS, { cpu: '1m', memory: '1Mi' });
  made.spec.template.spec.containers[0].resources.limits = { memory: '2Mi' };
  return made;
}

export async function quotas(bench) {
  const { members, copiesMade, untilMembers } = await countedFleet(bench, CLUSTERS);
  const plane = await controlPlane(bench);
  await plane.join(members);

  async function burst(ns, hasQuota) {
    // The last workload fits exactly, so one that is charged twice would never arrive.
    const pods = CLUSTERS * BURST;
    const overall = { pods, cpu: `${pods}m`, 'requests.memory': `${pods}Mi`, 'limits.memory': `${2 * pods}Mi` };
    await plane.api.create(namespace(ns), policy('all', workload(ns), evenly));
    if (hasQuota) await plane.api.create(quota(ns, 'team', overall));
    await plane.settled();
    const [start, cpuBefore, expected] = [performance.now(), plane.cpu(), copiesMade() + pods];
    await inParallel(BURST, (index) => plane.api.create(workload(ns, `app-${index}`)));
    await untilMembers(() => copiesMade() >= expected);
    const elapsed = performance.now() - start;
    await plane.settled();
    return { elapsed, cpu: plane.cpu() - cpuBefore };
  }

  bench.progress('warming up');
  for (const hasQuota of [false, true]) await burst(`warm-${hasQuota}`, hasQuota);
  const pairs = [];
  for (let pair = 0; pair < PAIRS; pair++) {
    bench.progress('pairs of bursts', pair, PAIRS);
    const runs = {};
    // The order alternates, since the control plane holds more with each burst.
    for (const name of pair % 2 ? ['limited', 'free'] : ['free', 'limited']) {
      runs[name] = await burst(`${name}-${pair}`, name === 'limited');
    }
    pairs.push(runs);
  }

  for (const [figure, label] of Object.entries({ elapsed: 'time', cpu: 'CPU' })) {
    const typical = (read) => median(pairs.map(read));
    bench.record(
      `A burst of ${BURST} with no quota: ${label}`,
      typical(({ free }) => free[figure] / 1000),
      's',
    );
    bench.record(
      `The same under a quota: ${label}`,
      typical(({ limited }) => limited[figure] / 1000),
      's',
    );
    const added = typical(({ free, limited }) => 100 * (limited[figure] / free[figure] - 1));
    bench.record(`What the quota adds, pair by pair: ${label}`, added, '%', { most: 10 });
  }
}
