import { CronFederatedHPA } from '@flotilla/kinds/cron-federated-hpa';
import { FederatedHPA } from '@flotilla/kinds/federated-hpa';
import { builtIn } from '@flotilla/kube/built-in';
import { admit } from '@flotilla/kube/kind';
import { expect, test } from 'vitest';
import { planCrons } from './plan.ts';

const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
const template = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec: { replicas: 4 } };
const WORKLOAD = { kind: builtIn.Deployment, scale: builtIn.Deployment.scale, template };
const BOUNDS = {
  autoscaler: admit(FederatedHPA, {
    metadata: { name: 'web' },
    spec: { scaleTargetRef, minReplicas: 2, maxReplicas: 5 },
  }).object,
};

const cronWith = (rules, status) => ({
  ...admit(CronFederatedHPA, {
    metadata: { name: 'web' },
    spec: { scaleTargetRef, rules: rules.map((rule, index) => ({ name: `rule-${index}`, ...rule })) },
  }).object,
  status,
});

/** Plans at each time in turn, and gives the last plan. A list of rules among the times is an edit. */
function planned(target, ...steps) {
  let [rules, result] = [[], {}];
  for (const step of steps) {
    if (Array.isArray(step)) {
      rules = step;
      continue;
    }
    const { effects, againAt } = planCrons([cronWith(rules, result.status)], target, {
      clock: { now: () => Date.parse(step) },
    });
    const drafts = effects.flatMap(({ draft }) => draft ?? []);
    const { status } = drafts.at(-1);
    result = {
      status,
      histories: status.executionHistories,
      againAt,
      spec: drafts.at(-2)?.spec,
      warnings: effects.flatMap(({ message }) => message ?? []),
    };
  }
  return result;
}

const [MORNING, EVENING] = [
  { schedule: '0 8 * * *', targetReplicas: 10 },
  { schedule: '0 20 * * *', targetReplicas: 0 },
];

test('a new rule does not act, and says when it will, in UTC unless it has a zone', () => {
  const { spec, histories, againAt } = planned(
    WORKLOAD,
    [MORNING, { ...MORNING, timeZone: 'Asia/Tokyo' }],
    '2026-01-01T08:00:00Z',
  );
  expect(spec).toBeUndefined();
  expect(histories.map(({ nextExecutionTime }) => nextExecutionTime)).toEqual([
    '2026-01-02T08:00:00Z',
    '2026-01-01T23:00:00Z',
  ]);
  expect(againAt).toBe(Date.parse('2026-01-01T23:00:00Z'));
});

test('a rule acts once at its time', () => {
  const steps = [[MORNING], '2026-01-01T07:00:00Z', '2026-01-01T08:00:01Z'];
  const { spec, histories } = planned(WORKLOAD, ...steps);
  expect(spec.replicas).toBe(10);
  expect(histories[0].successfulExecutions).toEqual([
    { scheduleTime: '2026-01-01T08:00:00Z', executionTime: '2026-01-01T08:00:01Z', appliedReplicas: 10 },
  ]);
  expect(planned(WORKLOAD, ...steps, '2026-01-01T08:00:02Z').spec).toBeUndefined();
});

test.each([
  ['2026-03-05T09:00:00Z', 10],
  ['2026-03-05T07:00:00Z', 0],
])('after an outage until %s, the rule that was due last wins', (end, replicas) => {
  const { spec, histories } = planned(WORKLOAD, [MORNING, EVENING], '2026-01-01T00:00:00Z', end);
  expect(spec.replicas).toBe(replicas);
  expect(histories.map(({ successfulExecutions }) => successfulExecutions.length)).toEqual([1, 1]);
});

test('rules that are due together act in the order of the list', () => {
  const rules = [MORNING, { ...MORNING, targetReplicas: 3 }];
  expect(planned(WORKLOAD, rules, '2026-01-01T07:00:00Z', '2026-01-01T08:00:00Z').spec.replicas).toBe(3);
});

test.each([
  ['skips', '2026-03-29', ['2026-03-29T01:00:00Z']],
  ['repeats', '2026-10-25', ['2026-10-25T00:30:00Z']],
])('a time that daylight saving %s runs once', (_, day, expected) => {
  const times = ['00:00', '00:30', '01:00', '01:30', '02:00', '02:30'].map((time) => `${day}T${time}:00Z`);
  const { histories } = planned(
    WORKLOAD,
    [{ ...MORNING, schedule: '30 2 * * *', timeZone: 'Europe/Berlin' }],
    ...times,
  );
  expect(histories[0].successfulExecutions.map(({ scheduleTime }) => scheduleTime)).toEqual(expected);
});

test.each([
  ['given another time', { ...MORNING, schedule: '0 7 * * *' }],
  ['suspended', { ...MORNING, suspend: true }],
  ['renamed', { ...MORNING, name: 'other' }],
])('a rule that is %s does not act for its old time', (_, edited) => {
  const { spec, histories } = planned(WORKLOAD, [MORNING], '2026-01-01T06:00:00Z', [edited], '2026-01-01T09:00:00Z');
  expect([spec, histories.length]).toEqual([undefined, 1]);
});

test('a suspended rule keeps its past, and makes up for nothing when it is resumed', () => {
  const steps = [
    [MORNING],
    '2026-01-01T07:00:00Z',
    '2026-01-01T08:00:00Z',
    [{ ...MORNING, suspend: true }],
    '2026-01-01T09:00:00Z',
  ];
  expect(planned(WORKLOAD, ...steps)).toMatchObject({
    againAt: Infinity,
    histories: [{ nextExecutionTime: undefined, successfulExecutions: [{}] }],
  });
  expect(planned(WORKLOAD, ...steps, [MORNING], '2026-01-05T09:00:00Z').spec).toBeUndefined();
});

test('bounds that the autoscaler refuses fail their own rule only', () => {
  const rules = [{ targetMinReplicas: 9 }, { targetMaxReplicas: 7 }].map((bounds) => ({
    schedule: '@hourly',
    ...bounds,
  }));
  const { spec, histories, warnings } = planned(BOUNDS, rules, '2026-01-01T00:30:00Z', '2026-01-01T01:00:00Z');
  expect(spec).toMatchObject({ minReplicas: 2, maxReplicas: 7 });
  expect(warnings).toEqual(['rule rule-0: spec.maxReplicas: must be greater than or equal to minReplicas']);
  expect(histories).toMatchObject([{ failedExecutions: [{}] }, { successfulExecutions: [{ appliedMaxReplicas: 7 }] }]);
});

test.each([
  [0, undefined],
  [2, ['2026-01-01T03:00:00Z', '2026-01-01T02:00:00Z']],
])('a limit of %i failures keeps the newest', (failedHistoryLimit, expected) => {
  const times = [0, 1, 2, 3].map((hour) => `2026-01-01T0${hour}:00:00Z`);
  const { histories } = planned(
    { message: 'it is gone' },
    [{ ...MORNING, schedule: '@hourly', failedHistoryLimit }],
    ...times,
  );
  expect(histories[0].failedExecutions?.map(({ scheduleTime }) => scheduleTime)).toEqual(expected);
});
