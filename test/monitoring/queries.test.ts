// The chart's alerts and dashboard, against what a running control plane serves. test/real-members runs promtool on them.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { newMember, pullFleet } from '../agents/rig.ts';
import { scratchDirectory } from '../redis/rig.ts';
import { scrape } from '../support/metrics.ts';
import * as make from '../support/objects.ts';
import { faultsIn } from './promql.ts';
import { limitedTo, rule } from './rig.ts';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const alerts = parse(read('deploy/chart/files/alerts.yaml')).groups.flatMap(({ rules }) => rules);
const dashboard = JSON.parse(read('deploy/chart/files/dashboard.json'));

/** What Prometheus adds to each series. */
const TARGET = { job: 'flotilla', instance: 'host:9090', container: 'api' };

const labelsNamedIn = (text, pattern) => [...text.matchAll(pattern)].map(([, label]) => label);
const queries = [
  ...alerts.map(({ alert, expr, annotations }) => ({
    name: alert,
    expr,
    shown: labelsNamedIn(annotations.summary, /\$labels\.(\w+)/g),
  })),
  ...dashboard.panels.flatMap(({ title, targets = [] }) =>
    targets.map(({ expr, legendFormat = '' }) => ({
      name: title,
      expr: expr.replaceAll('$__rate_interval', '1m').replaceAll('$job', TARGET.job),
      shown: labelsNamedIn(legendFormat, /\{\{(\w+)\}\}/g),
    })),
  ),
  ...dashboard.templating.list.flatMap(({ name, query }) => {
    const [, expr, label] = /^label_values\((.*), (\w+)\)$/.exec(query) ?? [];
    return expr ? { name, expr, shown: [label] } : [];
  }),
];

test('every metric, label and value that an alert or a panel uses is served', async () => {
  // Some series exist only while something is wrong.
  const fleet = await pullFleet('--backup-dir', scratchDirectory());
  const { control } = fleet;
  const readOnly = await limitedTo(await newMember(), [rule(['get', 'list', 'watch'])]);
  await control.create(...make.joining('east', readOnly), make.cluster('nowhere', { syncMode: 'Push' }));
  await fleet.add('edge');
  const [web, map] = [make.deployment('default', 'web', 1), make.configMap('default', 'settings')];
  const stages = make.rolloutPolicy('web', web, { name: 'all', deadline: '1s' });
  await control.create(make.policy('map', map, make.on('east')), map);
  await control.create(stages, make.policy('web', web, make.on('edge')), web);
  await expect.poll(async () => (await control.get(web)).status?.readyReplicas).toBe(1);
  await control.patch(web, { spec: make.withImage(web, 'app:broken').spec });
  await control.raw('GET', '/apis/cluster.karmada.io/v1alpha1/clusters/nowhere/proxy/version');

  async function current() {
    const { samples } = await scrape(control);
    return [...samples, { name: 'up', value: 1 }].map((one) => ({ ...one, labels: { ...one.labels, ...TARGET } }));
  }
  const faults = (samples) =>
    queries.flatMap(({ name, expr, shown }) => faultsIn(expr, shown, samples).map((fault) => `${name}: ${fault}`));
  await expect.poll(async () => faults(await current()), { interval: 200 }).toEqual([]);

  const valuesOf = (samples, metric, label) =>
    Object.fromEntries(
      samples.filter(({ name }) => name === metric).map(({ labels, value }) => [labels[label], value]),
    );
  await expect
    .poll(async () => {
      const samples = await current();
      return [
        valuesOf(samples, 'flotilla_cluster_ready', 'cluster'),
        valuesOf(samples, 'flotilla_works_failing', 'cluster'),
        valuesOf(samples, 'flotilla_workloads', 'state').Blocked,
        valuesOf(samples, 'flotilla_workloads_held', 'job').flotilla,
      ];
    })
    .toEqual([{ east: 1, edge: 1, nowhere: 0 }, { east: 1 }, 2, 0]);
});

test.each([
  ['rate(request_total[1m])', [], 'there is no request_total'],
  ['sum by (status) (requests_total)', [], 'requests_total has no label status'],
  ['requests_total{code=~"200|999"}', [], 'requests_total has nothing with code=~"999"'],
  ['sum(requests_total)', ['code'], 'it drops code'],
])('the check refuses %s', (query, shown, fault) => {
  expect(faultsIn(query, shown, [{ name: 'requests_total', labels: { code: '200' } }])).toEqual([fault]);
});

test('each alert has a summary, a section of the manual, and a case for promtool', () => {
  const names = alerts.map(({ alert }) => alert);
  expect(labelsNamedIn(read('docs/monitoring.md'), /^### (Flotilla\w+)$/gm)).toEqual(names);
  expect(parse(read('test/monitoring/alerts.test.yaml')).tests.map(({ name }) => name)).toEqual(names);
  expect(alerts.map(({ annotations }) => annotations)).toEqual(
    names.map((name) => ({ summary: expect.any(String), runbook_url: `docs/monitoring.md#${name.toLowerCase()}` })),
  );
});
