// How long one edit takes to reach three real API servers, while the control plane has much else to do.
import { setTimeout as sleep } from 'node:timers/promises';
import { deployment, namespace, on, policy, withMetadata } from '../support/objects.ts';
import { inParallel } from '../support/in-parallel.ts';
import { controlPlane } from './control-plane.ts';
import { realFleet, watchArrivals } from './real-fleet.ts';
import { median } from './report.ts';

const [MOVED, FLOOD] = [2000, 1000];
const [IDLE_EDITS, EDITS_APART_MS] = [30, 200];

const edited = deployment('shop', 'edited', 1);
const MANY = { group: 'many' };
const oneOfMany = (index) => withMetadata(deployment('shop', `app-${index}`, 1), { labels: MANY });
const ofMany = policy('many', oneOfMany(), on('member1'), {
  resourceSelectors: [{ apiVersion: 'apps/v1', kind: 'Deployment', labelSelector: { matchLabels: MANY } }],
});
const flooding = (index) => deployment('flood', index === undefined ? undefined : `app-${index}`, 1);

async function allArrive(members, count, objectOf, cause) {
  const arrivalOf = await watchArrivals(members, objectOf());
  const arrivals = Array.from({ length: count }, (_, index) => arrivalOf(objectOf(index).metadata.name));
  await Promise.all([...arrivals, cause()]);
}

export async function fairness(bench) {
  const { progress, record } = bench;
  const [members, plane] = [await realFleet(bench), await controlPlane(bench)];
  const { api } = plane;
  await plane.join(members);
  await api.create(namespace('shop'), namespace('flood'), policy('edited', edited, {}), ofMany);
  await api.create(policy('all', flooding(), {}), edited);
  progress(`delivering ${MOVED} workloads`);
  await allArrive([members[0]], MOVED, oneOfMany, () => inParallel(MOVED, (index) => api.create(oneOfMany(index))));

  const arrivalOf = await watchArrivals(members, edited);
  let generation = 1;
  async function timesOfEdits(step, other) {
    progress(step);
    await plane.settled();
    const [times, state] = [[], { isOver: false }];
    const running = other().finally(() => (state.isOver = true));
    for (await sleep(EDITS_APART_MS); !state.isOver; await sleep(EDITS_APART_MS)) {
      const start = performance.now();
      await Promise.all([arrivalOf('edited', ++generation), api.patch(edited, { spec: { replicas: generation } })]);
      times.push(performance.now() - start);
    }
    await running;
    return times;
  }

  const idle = median(await timesOfEdits('idle', () => sleep(IDLE_EDITS * EDITS_APART_MS)));
  record('An edit, with nothing else to do', idle, 'ms');
  const cases = {
    [`while a policy moves ${MOVED} workloads of its namespace`]: () =>
      allArrive([members[1]], MOVED, oneOfMany, () => api.patch(ofMany, { spec: { placement: on('member2') } })),
    [`while another namespace delivers ${FLOOD} workloads`]: () =>
      allArrive(members, FLOOD, flooding, () => inParallel(FLOOD, (index) => api.create(flooding(index)))),
  };
  for (const [step, other] of Object.entries(cases)) {
    const start = performance.now();
    const times = await timesOfEdits(step, other);
    record(`An edit ${step}`, median(times), 'ms');
    record('That, as a multiple of idle', median(times) / idle, 'times', { most: 5 });
    record(`The slowest of those ${times.length} edits`, Math.max(...times), 'ms');
    record('The other work', (performance.now() - start) / 1000, 's');
  }
}
