// The chart's alerts and dashboard. It is here because it needs helm and promtool, and it uses no member.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { scratchDirectory } from '../redis/rig.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const run = (program, args, input = '') => execFileSync(program, args, { cwd: ROOT, encoding: 'utf8', input });

function render(monitoring) {
  const values = JSON.stringify({ image: 'flotilla', flags: { redis: 'redis://redis' }, monitoring });
  const text = run('helm', ['template', 'prod', 'deploy/chart', '--namespace', 'ops', '--values', '-'], values);
  const objects = parseAllDocuments(text).map((document) => document.toJS());
  return (kind) => objects.filter((object) => object?.kind === kind);
}

test('promtool accepts the rules, and each alert is quiet and then fires', () => {
  expect(run('promtool', ['check', 'rules', 'deploy/chart/files/alerts.yaml'])).toContain('SUCCESS');
  expect(run('promtool', ['test', 'rules', 'test/monitoring/alerts.test.yaml'])).toContain('SUCCESS');
});

test.each([{}, null])('with monitoring: %j, the chart needs no operator', (monitoring) => {
  expect(['PodMonitor', 'PrometheusRule', 'ConfigMap'].flatMap(render(monitoring))).toEqual([]);
});

test('on request it scrapes every service, and ships the alerts and the dashboard', () => {
  const ofKind = render({
    podMonitor: true,
    alerts: true,
    dashboard: true,
    labels: { release: 'prometheus' },
    runbookUrl: 'https://wiki.example.com/flotilla',
    disabledAlerts: ['FlotillaApiSlow'],
  });
  const [monitor, rules, dashboard] = ['PodMonitor', 'PrometheusRule', 'ConfigMap'].flatMap(ofKind);
  for (const { metadata } of [monitor, rules, dashboard]) expect(metadata.labels.release).toBe('prometheus');
  for (const { metadata, spec } of ofKind('Deployment').map((one) => one.spec.template)) {
    expect(metadata.labels).toMatchObject(monitor.spec.selector.matchLabels);
    expect(spec.containers[0].ports.map(({ name }) => name)).toContain(monitor.spec.podMetricsEndpoints[0].port);
  }

  const file = join(scratchDirectory(), 'rules.json');
  writeFileSync(file, JSON.stringify(rules.spec));
  expect(run('promtool', ['check', 'rules', file])).toContain('SUCCESS');
  const alerts = rules.spec.groups.flatMap((group) => group.rules);
  expect(alerts.map(({ alert }) => alert)).not.toContain('FlotillaApiSlow');
  expect(alerts[0]).toMatchObject({
    expr: expect.stringContaining(`job="ops/${monitor.metadata.name}"`),
    annotations: { runbook_url: 'https://wiki.example.com/flotilla#flotillaapidown' },
  });

  expect(dashboard.metadata.labels.grafana_dashboard).toBe('1');
  expect(dashboard.data['flotilla.json']).toBe(readFileSync(join(ROOT, 'deploy/chart/files/dashboard.json'), 'utf8'));
});
