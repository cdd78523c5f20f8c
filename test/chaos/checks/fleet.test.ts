import { expect, test } from 'vitest';
import { needlessFailures, RECOVERY_LIMITS_MS, slowRecoveries } from './availability.ts';
import { repeatedJobs } from './jobs.ts';
import { exceededQuotas, QUOTA_CPU } from './quota.ts';
import { skippedStages } from './stages.ts';
import { STALE_LIMIT_MS, untrueReports } from './status.ts';

test.each([
  ['filled', [{ key: 'b', cpu: 2 }], 0],
  ['exceeded for one revision', [3, 2].map((cpu) => ({ key: 'b', cpu })), 1],
  [
    'freed by a deletion',
    [
      { key: 'a', cpu: QUOTA_CPU, type: 'DELETED' },
      { key: 'b', cpu: 3 },
    ],
    0,
  ],
])('a quota that is %s', (_, events, count) => {
  const quotaWatches = [{ listed: [{ key: 'a', cpu: QUOTA_CPU - 2 }], events }];
  expect([...exceededQuotas({ quotaWatches })]).toHaveLength(count);
});

test.each([
  ['shared its completions', 2, [], 0],
  ['ran one pod too many', 3, [], 1],
  ['lost a cluster that was not Ready', 3, [[15, false]], 0],
  ['began while its cluster was not Ready', 3, [[5, false]], 0],
  [
    'began when its cluster was Ready again',
    3,
    [
      [5, false],
      [6, true],
    ],
    1,
  ],
  ['ended before its cluster was lost', 3, [[25, false]], 1],
])('a Job that %s', (_, succeeded, sightings, count) => {
  const copies = { 1: { member: 'east', succeeded }, 2: { member: 'west', succeeded: 2 } };
  const events = sightings.map(([seenAt, isReady]) => ({ key: 'Cluster/east', seenAt, isReady }));
  const jobs = [{ completions: 4, startedAt: 10, endedAt: 20, copies }];
  expect(repeatedJobs({ jobs, clusterWatches: [{ listed: [], events }] })).toHaveLength(count);
});

test.each([
  ['after it was ready in the first', { member: 'east', image: 'app:2', at: 5 }, 0],
  ['before that', { member: 'east', image: 'app:2', at: 15 }, 1],
  ['after another version was', { member: 'east', image: 'app:1', at: 5 }, 1],
  ['and is ready only there', { member: 'west', image: 'app:2', at: 5 }, 1],
])('a version that reaches the second stage %s', (_, ready, count) => {
  const arrivals = ['east', 'west'].map((member) => ({ member, image: 'app:2', at: 10 }));
  expect(skippedStages({ arrivals, readiness: [ready] })).toHaveLength(count);
});

test.each([
  ['is still true', 1, 2 * STALE_LIMIT_MS, 'Unhealthy', []],
  ['was true a moment ago', 0, STALE_LIMIT_MS, 'Unhealthy', []],
  ['was true too long ago', 0, 2 * STALE_LIMIT_MS, 'Unhealthy', ['a status was stale']],
  ['is Unknown', 0, 2 * STALE_LIMIT_MS, 'Unknown', []],
  ['is not true yet', 1, 5, 'Unhealthy', ['a status was never true']],
  ['is made up', 2, 50, 'Unhealthy', ['a status was never true']],
])('a status that %s', (_, count, sentAt, health, problems) => {
  const counts = { east: [0, 10].map((at) => ({ sentAt: at, storedAt: at })) };
  const reports = [{ member: 'east', health, count, sentAt, endedAt: sentAt + 1 }];
  expect(untrueReports({ reports, counts }).map(({ problem }) => problem)).toEqual(problems);
});

test.each([
  ['fails during a fault of its replica', { sentAt: 15 }, 0],
  ['is cut off by one', { sentAt: 8 }, 0],
  ['fails before one', { sentAt: 0 }, 1],
  ['fails when all is well again', { sentAt: 21 }, 1],
  ['fails on the other replica', { sentAt: 15, via: 'api-b' }, 1],
  ['gets a warning there', { sentAt: 15, via: 'api-b', answer: 'OK', isInDoubt: true }, 1],
  ['is rightly refused there', { sentAt: 15, via: 'api-b', answer: 'NotFound' }, 0],
])('a request that %s', (_, request, count) => {
  const writes = [{ via: 'api-a', answer: 'ServiceUnavailable', endedAt: request.sentAt + 3, ...request }];
  const waves = [{ faults: [{ startedAt: 10, excuses: ['api-a'] }], wellAt: 20 }];
  expect(needlessFailures({ writes, operations: [], waves })).toHaveLength(count);
});

test.each(Object.entries(RECOVERY_LIMITS_MS))('%s must resume in time', (work, limit) => {
  const waves = [limit, limit + 1].map((time) => ({ recovery: { [work]: time } }));
  expect(slowRecoveries({ waves })).toMatchObject([{ problem: `${work} took ${limit + 1} ms to resume` }]);
});
