import { dnsLabel, noLongerThan } from '../../schema/names.ts';
import type { Check, Fault, Field } from './field.ts';
import { checkPodTemplate } from './pod.ts';
import { atLeast, countOrPercentage, named } from './values.ts';

export function* checkReplicated(workload: Field, claimed?: readonly string[]): Iterable<Fault> {
  const spec = workload.at('spec');
  yield* atLeast(0, spec, 'replicas', 'minReadySeconds');
  yield* checkPodTemplate(spec.at('template'), ['Always'], claimed);
}

const isNone = ({ value }: Field) => value === 0 || value === '0%';

export const checkDeployment: Check = function* (deployment) {
  yield* checkReplicated(deployment);
  const spec = deployment.at('spec');
  yield* atLeast(0, spec, 'revisionHistoryLimit');
  const deadline = spec.at('progressDeadlineSeconds');
  if ((deadline.number ?? 600) <= (spec.at('minReadySeconds').number ?? 0)) {
    yield deadline.fault('must be greater than minReadySeconds');
  }

  const rolling = spec.at('strategy', 'rollingUpdate');
  if (rolling.isSet && spec.at('strategy', 'type').text === 'Recreate') {
    yield rolling.fault('cannot be given with the type Recreate');
  }
  const [surge, unavailable] = [rolling.at('maxSurge'), rolling.at('maxUnavailable')];
  for (const bound of [surge, unavailable]) yield* countOrPercentage(bound);
  if (isNone(surge) && isNone(unavailable)) yield unavailable.fault('cannot be 0 when maxSurge is 0');
};

export const checkStatefulSet: Check = function* (set) {
  const claimed = set.at('spec', 'volumeClaimTemplates').items.map((claim) => claim.at('metadata', 'name').text);
  yield* checkReplicated(set, claimed);
  yield* named(set.at('metadata', 'name'), dnsLabel);
};

const checkJobSpec: Check = function* (spec) {
  yield* atLeast(0, spec, 'parallelism', 'completions', 'backoffLimit');
  yield* atLeast(0, spec, 'activeDeadlineSeconds', 'ttlSecondsAfterFinished');
  yield* checkPodTemplate(spec.at('template'), ['OnFailure', 'Never']);
};

export const checkJob: Check = function* (job) {
  yield* checkJobSpec(job.at('spec'));
  // The name becomes the value of a label on its pods.
  if (job.at('spec', 'manualSelector').value !== true) yield* named(job.at('metadata', 'name'), noLongerThan(63));
};

const CRON_RANGES = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12],
  [0, 6],
] as const;

/** Only the count of the fields and the range of their numbers. */
function isSchedule(schedule: string): boolean {
  if (/^(@|(CRON_)?TZ=)/.test(schedule)) return true;
  const fields = schedule.trim().split(/\s+/);
  return (
    fields.length === CRON_RANGES.length &&
    CRON_RANGES.every(([least, most], index) =>
      (fields[index]?.match(/(?<![/\d])\d+/g) ?? []).map(Number).every((value) => value >= least && value <= most),
    )
  );
}

export const checkCronJob: Check = function* (cronJob) {
  const spec = cronJob.at('spec');
  // Its Jobs' names are 11 characters longer.
  yield* named(cronJob.at('metadata', 'name'), noLongerThan(52));
  const schedule = spec.at('schedule');
  if (!isSchedule(schedule.text)) yield schedule.fault('must be a cron schedule, such as "*/5 * * * *" or "@daily"');
  yield* atLeast(0, spec, 'startingDeadlineSeconds', 'successfulJobsHistoryLimit', 'failedJobsHistoryLimit');
  yield* checkJobSpec(spec.at('jobTemplate', 'spec'));
};

export const checkAutoscaler: Check = function* (autoscaler) {
  const most = autoscaler.at('spec', 'maxReplicas');
  if ((most.number ?? 0) < Math.max(1, autoscaler.at('spec', 'minReplicas').number ?? 1)) {
    yield most.fault('must be at least 1, and at least minReplicas');
  }
};

export const checkDisruptionBudget: Check = function* (budget) {
  const spec = budget.at('spec');
  const bounds = [spec.at('minAvailable'), spec.at('maxUnavailable')];
  if (bounds.every(({ isSet }) => isSet)) yield spec.fault('cannot have both minAvailable and maxUnavailable');
  for (const bound of bounds) yield* countOrPercentage(bound);
};
