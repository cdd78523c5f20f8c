import { FlotillaError } from '@flotilla/base';
import { expect, test } from 'vitest';
import { addLocalFacts, diagnose, leastOffsetMs, unanswered } from './index.ts';

const [now, DAY] = [Date.parse('2030-01-01T00:00:00Z'), 86_400_000];
const replica = { instance: 'a/1', lag: 0, version: '1.9.0', clockOffsetMs: 0 };
const member = { denied: [], unasked: 0, clockOffsetMs: 0, agentClockOffsetMs: 0 };
const life = (daysLeft, days = 90) => ({ expiresAt: now + daysLeft * DAY, lifetimeMs: days * DAY });
const agent = { version: '1.9.0', lastContactAt: now - 9000, maxSilenceMs: 40_000, certificate: life(60) };
const info = { role: 'master', aof_enabled: '1', maxmemory_policy: 'noeviction', used_memory: '79', maxmemory: '100' };
const healthy = {
  now,
  version: '1.9.0',
  redis: { info, appendfsync: 'always', leastReplicas: 0, clockOffsetMs: 0 },
  backups: { areExpected: false, schedules: [] },
  services: [{ name: 'api', available: true, replicas: [replica] }],
  certificates: [{ role: 'serving', ...life(45) }],
  clusters: [{ name: 'edge', health: 'Ready', member, agent }],
};

const redis = (fields, more = {}) => ({ redis: { ...healthy.redis, info: { ...info, ...fields }, ...more } });
const replicas = (...changes) => ({
  services: [{ name: 'api', available: true, replicas: changes.map((one) => ({ ...replica, ...one })) }],
});
const cluster = (fields) => ({ clusters: [{ ...healthy.clusters[0], ...fields }] });
const withAgent = (fields) => cluster({ agent: { ...agent, ...fields } });
const withMember = (fields) => cluster({ member: { ...member, ...fields } });
const serving = (...lifetime) => ({ certificates: [{ role: 'serving', ...life(...lifetime) }] });
const backups = (...schedules) => ({ backups: { areExpected: true, schedules } });
const daily = (fields) => backups({ directory: '/backups', intervalMs: DAY, startedAt: now, ...fields });
const renewing = { purpose: 'renewal', verb: 'create', group: '', resource: 'serviceaccounts', subresource: 'token' };
const ONLINE = 'ip=a,port=1,state=online';

const troublesIn = (checks) => checks.flatMap(({ findings }) => findings).filter(({ state }) => state !== 'Passed');
const troubles = (change) => troublesIn(diagnose({ ...healthy, ...change }));

test.each([
  ['nothing wrong', {}],
  ['a first backup that is under way', daily()],
  ['a backup that is a little late', daily({ newest: { takenAt: now - 2 * DAY, bytes: 1 } })],
  ['a spare replica', redis({ slave0: ONLINE, slave1: ONLINE }, { leastReplicas: 1, replTimeoutSeconds: 15 })],
  ["Redis's own repl-timeout, if no write waits for a replica", redis({}, { replTimeoutSeconds: 60 })],
  ["replicas' buffers, which Redis does not count", redis({ used_memory: '99', mem_not_counted_for_evict: '30' })],
  ['a certificate of one day, half spent', serving(0.5, 1)],
  ['a clock that is 5 s off', withMember({ clockOffsetMs: -5000 })],
])('all passes with %s', (_, change) => expect(troubles(change)).toEqual([]));

test.each([
  ['Failed BackupsNotRunning', backups()],
  ['Failed BackupFailed', daily({ failure: 'no space left on device' })],
  ['Failed BackupOverdue', daily({ newest: { takenAt: now - 3 * DAY, bytes: 1 } })],
  ['Failed BackupOverdue', daily({ startedAt: now - 3 * DAY })],
  ['Failed DiskWriteFailed', redis({ aof_last_write_status: 'err' })],
  ['Warning DiskLow', redis({}, { diskWarning: 'The disk has 9 MiB left' })],
  ['Warning EvictionPolicy', redis({ maxmemory_policy: 'volatile-lru' })],
  ['Unknown SettingsHidden', redis({ maxmemory_policy: undefined })],
  ['Failed TooFewReplicas', redis({ slave0: 'state=wait_bgsave' }, { leastReplicas: 1 })],
  ['Warning NoSpareReplica', redis({ slave0: ONLINE }, { leastReplicas: 1 })],
  ['Warning ReplTimeoutLong', redis({ slave0: ONLINE, slave1: ONLINE }, { leastReplicas: 1, replTimeoutSeconds: 60 })],
  ['Warning MemoryLow', redis({ used_memory: '80' })],
  ['Failed MemoryFull', redis({ maxmemory: '0', total_system_memory: '80' })],
  ['Unknown LimitHidden', redis({ maxmemory: '0' })],
  ['Warning ClockSkewed', redis({}, { clockOffsetMs: 6000 })],
  ['Warning ServiceLagging', replicas({ lag: 1001 })],
  ['Warning MixedVersions', replicas({}, { version: undefined })],
  ['Unknown ClockNotRead', replicas({ clockOffsetMs: undefined })],
  ['Warning PartitionsUnheld', { services: [{ ...healthy.services[0], available: false }] }],
  ['Warning CertificateExpiring', serving(20)],
  ['Failed CertificateExpired', withAgent({ certificate: life(-1) })],
  ['Warning TokenExpiring', cluster({ tokenWarning: { reason: 'RenewalFailed', message: '' } })],
  ['Failed TokenExpired', cluster({ tokenWarning: { reason: 'Expired', message: '' } })],
  ['Failed ClusterNotReady', cluster({ health: 'NotReady' })],
  ['Warning ClusterNotResponding', cluster({ health: 'NotResponding' })],
  ['Warning ClusterRecovering', cluster({ health: 'Recovering' })],
  ['Failed ClockSkewed', withMember({ agentClockOffsetMs: -600_000 })],
  ['Unknown ClockNotRead', withMember({ agentClockOffsetMs: undefined })],
  ['Warning RightDenied', withMember({ denied: [renewing] })],
  ['Unknown TooManyRights', withMember({ unasked: 3 })],
  ['Warning AgentAwaitsApproval', withAgent({ awaitsApproval: true })],
  ['Warning AgentNeverConnected', withAgent({ lastContactAt: undefined })],
  ['Failed AgentSilent', withAgent({ lastContactAt: now - 41_000 })],
  ['Warning AgentOutdated', withAgent({ version: '1.8.3' })],
  ['Warning AgentNewer', withAgent({ version: '1.10.0' })],
])('%s is found, with advice', (expected, change) => {
  const [state, reason] = expected.split(' ');
  expect(troubles(change)).toMatchObject([{ state, reason, advice: expect.stringMatching(/\w/) }]);
});

test('while Redis is down, an agent is not blamed for contacts that were not recorded', () => {
  const checks = diagnose({ ...healthy, ...withAgent({ lastContactAt: now - DAY }), redis: { fault: 'refused' } });
  const states = Object.fromEntries(checks.map(({ name, state }) => [name, state]));
  expect(states).toMatchObject({ redis: 'Failed', agents: 'Unknown', clusters: 'Unknown', 'member-rights': 'Passed' });
});

test('with no executor to probe them, clusters are not taken to be Ready', () => {
  const found = troubles({ services: [{ name: 'executor', available: false, replicas: [] }] });
  expect(found.map(({ state, reason }) => `${state} ${reason}`)).toEqual([
    'Failed ServiceDown',
    'Unknown NeedsExecutor',
  ]);
});

test('a thousand clusters with one cause are one finding, and with a cause each are twenty', () => {
  const fleet = (probeOf) => ({
    clusters: Array.from({ length: 1000 }, (_, n) => ({
      name: `c${n}`,
      health: 'NotReady',
      member,
      probe: probeOf(n),
    })),
  });
  expect(troubles(fleet(() => 'refused'))).toMatchObject([
    { message: 'c0, c1, c2, c3, c4 and 995 more: not Ready. Its last probe: refused.', clusters: { length: 1000 } },
  ]);
  const many = troubles(fleet(String));
  expect(many).toHaveLength(20);
  expect(many.at(-1)).toMatchObject({ state: 'Failed', message: 'And 981 more findings.', clusters: { length: 981 } });
});

test('a slow answer is not taken for a wrong clock', () => {
  expect([50, 100, 150, 200, 230].map((reading) => leastOffsetMs(reading, 100, 200))).toEqual([-50, 0, 0, 0, 30]);
});

test("the caller's own certificate is checked even if the api does not answer", () => {
  const checks = unanswered('https://api', new FlotillaError('ServiceUnavailable', 'certificate has expired'));
  const local = { now, certificates: [{ role: 'kubeconfig-authority', ...life(-3) }] };
  expect(troublesIn(addLocalFacts(checks, local))).toMatchObject([
    { reason: 'CertificateRefused' },
    { message: 'The authority in this kubeconfig expired 3 days ago.' },
  ]);
});
