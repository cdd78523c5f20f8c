// The Helm chart, on an API server with no kubelets.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { redisWith, scratchDirectory, started } from '../redis/rig.ts';
import { apiAt, apisIn, collectionPath } from '../support/api.ts';
import { flotilla } from '../support/flotilla.ts';
import { simulatedMember } from '../support/members.ts';
import * as make from '../support/objects.ts';
import { members, MEMBERS_KUBECONFIG } from './fleet.ts';
import { runLocally } from './local-pod.ts';

const CHART = fileURLToPath(new URL('../../deploy/chart', import.meta.url));
const SERVICES = [
  'api',
  'autoscaler',
  'binding',
  'detector',
  'executor',
  'gateway',
  'interpreter',
  'network',
  'scheduler',
  'search',
];
const LEAST = { image: 'flotilla', flags: { redis: 'redis://redis' } };
const [[context, host]] = Object.entries(members);

/** Installs it in a new namespace that enforces the restricted Pod Security level. */
async function install(values) {
  const [namespace, directory] = [make.uniqueName(), scratchDirectory()];
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await host.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace, labels } });
  const where = ['--kubeconfig', MEMBERS_KUBECONFIG, '--kube-context', context, '--namespace', namespace];
  const helm = (...args) =>
    promisify(execFile)('helm', [...args, ...where], { env: { ...process.env, KUBECACHEDIR: directory } });
  onTestFinished(async () => {
    await helm('uninstall', 'flotilla', '--ignore-not-found');
    await host.remove(make.namespace(namespace));
  });
  writeFileSync(join(directory, 'values.json'), JSON.stringify(values));
  const { stderr } = await helm('install', 'flotilla', CHART, '--values', join(directory, 'values.json'));
  const list = (apiVersion, kind) => host.list({ apiVersion, kind, metadata: { namespace } });
  return {
    namespace,
    warnings: stderr,
    deployments: await list('apps/v1', 'Deployment'),
    services: await list('v1', 'Service'),
    budgets: await list('policy/v1', 'PodDisruptionBudget'),
  };
}

const EVERYTHING = {
  ...LEAST,
  imagePullSecrets: [{ name: 'pull' }],
  secrets: ['redis', 'tls.example'],
  flags: { ...LEAST.flags, 'redis-wait-replicas': 1 },
  ipv6: true,
  services: { api: { type: 'NodePort', annotations: { a: 'b' }, resources: { limits: { memory: '1Gi' } } } },
  podAnnotations: { a: 'b' },
  nodeSelector: { pool: 'system' },
  tolerations: [{ operator: 'Exists' }],
};

test.each([
  ['the least', LEAST],
  ['all', EVERYTHING],
])('with %s values it installs, and its pods pass the restricted level', async (_, values) => {
  const { namespace, warnings, deployments, services, budgets } = await install(values);
  expect(warnings).not.toMatch(/unknown field|PodSecurity/);
  const selectedBy = (selector) =>
    deployments
      .map(({ spec }) => spec.template)
      .filter(({ metadata }) => Object.entries(selector).every(([key, value]) => metadata.labels[key] === value))
      .map(({ spec }) => spec.containers[0].name)
      .join();
  expect(deployments.map(({ spec }) => spec.replicas)).toEqual(SERVICES.map(() => 2));
  expect(budgets.map(({ spec }) => selectedBy(spec.selector.matchLabels))).toEqual(SERVICES);
  expect(services.map(({ spec }) => selectedBy(spec.selector))).toEqual(
    SERVICES.filter((one) => !['executor', 'autoscaler', 'network'].includes(one)),
  );

  // The level is enforced on pods alone, and no controller makes them here.
  function admit(spec) {
    const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { namespace, name: 'pod' }, spec };
    return host.call('POST', `${collectionPath(pod)}?dryRun=All`, pod);
  }
  for (const { spec } of deployments.map((one) => one.spec.template)) {
    expect(await admit(spec)).toMatchObject({ kind: 'Pod' });
    await expect(admit({ ...spec, securityContext: {} })).rejects.toThrow('violates PodSecurity "restricted');
  }
});

test('its pod for backups passes the restricted level, and keeps them on a claim', async () => {
  const { url } = await redisWith();
  await started(scratchDirectory(), ['--redis', url]);
  const { namespace, warnings, deployments } = await install({
    ...LEAST,
    flags: { redis: url, 'enforce-quotas': true },
    backups: { enabled: true, interval: '15m', keep: 3 },
  });
  expect(warnings).not.toMatch(/unknown field|PodSecurity/);
  const podOf = (name) => deployments.find(({ metadata }) => metadata.name === `flotilla-${name}`).spec.template.spec;
  expect(podOf('api').containers[0].args).toContain('--expect-backups=true');
  const claims = await host.list({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { namespace } });
  expect(claims.map(({ metadata }) => metadata.name)).toEqual([
    podOf('backups').volumes[0].persistentVolumeClaim.claimName,
  ]);

  const pod = runLocally(podOf('backups'), {});
  await pod.printed(/saved a backup/);
  expect(readdirSync(join(pod.root, 'var/lib/flotilla-backups'))).toEqual([expect.stringMatching(/\.backup$/)]);
  expect(await pod.probe(podOf('backups').containers[0].livenessProbe)).toBe(200);
});

test('it names a value that is missing', async () => {
  await expect(install({ image: 'flotilla' })).rejects.toThrow('flags.redis is required');
  await expect(install({ flags: LEAST.flags })).rejects.toThrow('image is required');
});

test(
  'what its pods would run delivers a workload, takes a backup and outlives Redis',
  { timeout: 180_000 },
  async () => {
    const redis = await redisWith({
      replicas: 1,
      sentinels: 1,
      tls: true,
      password: 'secret',
      // A busy disk must not pass for a dead primary.
      downAfterMilliseconds: 30_000,
    });
    const directory = scratchDirectory();
    expect(await flotilla(['init', '--data-dir', directory]).exit).toBe(0);
    const made = join(directory, 'credentials');
    const secrets = {
      'flotilla-credentials': Object.fromEntries(
        readdirSync(made).map((file) => [file, readFileSync(join(made, file))]),
      ),
      redis: { password: 'secret', 'ca.crt': redis.authority.cert },
    };
    const { namespace, deployments, services } = await install({
      image: 'flotilla',
      secrets: ['redis'],
      flags: {
        redis: `rediss+sentinel://127.0.0.1:${redis.sentinels[0].port}/main`,
        'redis-password-file': '/etc/flotilla/redis/password',
        'redis-sentinel-password-file': '/etc/flotilla/redis/password',
        'redis-ca-file': '/etc/flotilla/redis/ca.crt',
        'redis-wait-replicas': 1,
      },
    });

    const pods = [];
    for (const { spec } of deployments.map((one) => one.spec.template)) {
      const pod = runLocally(spec, secrets);
      await pod.printed(/"ready"/);
      pods.push({ ...pod, ...spec.containers[0] });
    }
    const expectAll = (probe, code) =>
      expect
        .poll(() => Promise.all(pods.map((pod) => pod.probe(pod[probe]))), { interval: 100 })
        .toEqual(SERVICES.map(() => code));
    await expectAll('startupProbe', 200);
    await expectAll('readinessProbe', 200);

    const [api] = pods;
    const { ca, token } = apisIn(join(api.root, 'var/lib/flotilla/kubeconfig')).flotilla;
    const server = `https://${api.addressOf(services[0].spec.ports[0].targetPort)}`;
    const control = apiAt({ server, ca, token, serverName: `flotilla-api.${namespace}.svc` });
    const [member, app] = [await simulatedMember(), make.deployment('shop', 'web', 3)];
    onTestFinished(member.stop);
    await control.create(...make.joining('member', member), make.namespace('shop'), make.policy('all', app, {}), app);
    await expect.poll(async () => (await control.get(app)).status?.readyReplicas, { interval: 100 }).toBe(3);

    const backup = api.exec('backup', join(directory, 'fleet.backup'));
    expect([await backup.exit, backup.output()]).toEqual([0, expect.stringMatching(/^Saved \d+ objects/)]);

    await Promise.all(redis.servers.map((one) => one.kill()));
    await expectAll('readinessProbe', 503);
    await expectAll('livenessProbe', 200);
    for (const one of redis.servers) await one.start();
    await expectAll('readinessProbe', 200);
  },
);
