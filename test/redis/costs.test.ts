// What one workload costs the store. These are counts, which do not depend on the machine.
import { connect } from '@flotilla/store/testing';
import { expect, onTestFinished, test } from 'vitest';
import { apisIn, copiesOn } from '../support/api.ts';
import { atRest, FAST_PROBES } from '../support/at-rest.ts';
import { scrape, sumsBy } from '../support/metrics.ts';
import * as make from '../support/objects.ts';
import { redisWith, scratchDirectory, started } from './rig.ts';

const SAMPLES = 7;
const KB = 1000;

async function demo(...args) {
  const { url } = await redisWith();
  const dataDir = scratchDirectory();
  const flags = ['--demo', '--redis', url, ...args];
  const flotilla = await started(dataDir, flags);
  const redis = await connect(url);
  onTestFinished(() => redis.disconnect());
  const { control } = flotilla;
  await control.create(make.namespace('shop'), make.policy('all', make.deployment('shop'), make.evenly));
  const members = apisIn(`${dataDir}/members.kubeconfig`);
  await expect.poll(async () => Object.keys(await copiesOn(members, make.namespace('shop')))).toHaveLength(3);
  const info = async (section, field) => Number(new RegExp(`^${field}:(\\d+)`, 'm').exec(await redis.info(section))[1]);
  return { flotilla, control, members, redis, info };
}

/** Resolves with the first event of a watch that passes the test. A poll would itself read from Redis. */
async function seen(control, path, { metadata }, test) {
  for await (const { object } of control.stream(`${path}?watch=true&resourceVersion=${metadata.resourceVersion}`)) {
    if (test(object)) return object;
  }
}

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const ready = (control, created) =>
  seen(control, '/apis/apps/v1/namespaces/shop/deployments', created, ({ status }) => status?.readyReplicas === 6);

/** A survey would record the replicas, at a time that has nothing to do with the workload. */
const NO_SURVEYS = ['--cluster-status-update-frequency', '1h'];

test('a Deployment on three members takes 8 commits and 35 KB, with its events and its policy', async () => {
  const { control, redis, info } = await demo(...NO_SURVEYS);
  const counters = async () => {
    const stream = await redis.xinfo('STREAM', '{flotilla}:commits');
    const bytes = (await info('stats', 'total_net_input_bytes')) + (await info('stats', 'total_net_output_bytes'));
    return [stream[stream.indexOf('entries-added') + 1], bytes];
  };
  const [first, second] = [await counters(), await counters()];
  const costs = [];
  for (let index = 1; index <= SAMPLES; index++) {
    const before = await counters();
    const created = await control.create(make.deployment('shop', `web-${index}`, 6, { cpu: '10m' }));
    await ready(control, created);
    // This is the last write that it leads to.
    const policies = '/apis/policy.karmada.io/v1alpha1/namespaces/shop/propagationpolicies';
    await seen(control, policies, created, ({ status }) => status.heldTemplates === index);
    costs.push((await counters()).map((count, at) => count - before[at] - (second[at] - first[at])));
  }
  console.log(costs);
  expect(median(costs.map(([commits]) => commits))).toBeLessThanOrEqual(8);
  expect(median(costs.map(([, bytes]) => bytes))).toBeLessThanOrEqual(35 * KB);
});
