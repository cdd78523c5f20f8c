// How far a Job has got.
import { timestamp } from '@flotilla/base';
import { type JsonObject, numberAt, stringAt } from '@flotilla/base/json';
import type { JobOutcome } from '@flotilla/kinds/binding';
import { groupKindOf, type KubeObject, type ObjectType } from '@flotilla/kube';
import { conditionIn, holds, trueCondition } from '../shared/conditions.ts';

const OUTCOMES = ['Failed', 'Complete'] as const;

export const isJob = (type: ObjectType): boolean => groupKindOf(type) === 'Job.batch';

/** Every copy numbers its pods from 0, so an Indexed Job cannot be shared out. */
export const isIndexedJob = (object: KubeObject): boolean =>
  isJob(object) && stringAt(object, 'spec', 'completionMode') === 'Indexed';

export const jobOutcomeIn = (status: unknown): JobOutcome | undefined => OUTCOMES.find((type) => holds(status, type));

export const succeededIn = (status: unknown): number => Math.max(Math.floor(numberAt(status, 'succeeded') ?? 0), 0);

export const jobFailureIn = (status: unknown): string | undefined =>
  stringAt(conditionIn(status, 'Failed'), 'message') ?? stringAt(conditionIn(status, 'Failed'), 'reason');

/** Nothing if it has not finished. */
export function jobFinishTimeIn(status: unknown): number | undefined {
  const outcome = jobOutcomeIn(status);
  const time = Date.parse(stringAt(outcome && conditionIn(status, outcome), 'lastTransitionTime') ?? '');
  return Number.isNaN(time) ? undefined : time;
}

/** The final status of a copy that was taken away while it ran. With no `failure`, what it had done stands. */
export const stoppedJobStatus = (status: JsonObject | undefined, now: number, failure?: string): JsonObject => ({
  ...status,
  active: undefined,
  completionTime: failure ? undefined : timestamp(now),
  conditions: failure
    ? [trueCondition('Failed', 'CopyLost', failure)]
    : ['SuccessCriteriaMet', 'Complete'].map((type) => trueCondition(type, 'Moved', 'The rest runs elsewhere')),
});

/** One status for several Jobs, in the order in which they began. It is Complete only once each is. */
export function combinedJobStatus(statuses: readonly (JsonObject | undefined)[]): JsonObject | undefined {
  if (statuses.length < 2) return statuses[0];
  const total = (field: string) => statuses.reduce((sum, one) => sum + (numberAt(one, field) ?? 0), 0) || undefined;
  const times = (field: string) => statuses.flatMap((one) => stringAt(one, field) ?? []).sort();
  const unfinished = statuses.filter((one) => !jobOutcomeIn(one));
  const [leading] = [...statuses.filter((one) => jobOutcomeIn(one) === 'Failed'), ...unfinished, statuses.at(-1)];
  return {
    active: total('active'),
    succeeded: total('succeeded'),
    failed: total('failed'),
    startTime: times('startTime')[0],
    completionTime: jobOutcomeIn(leading) === 'Complete' ? times('completionTime').at(-1) : undefined,
    conditions: leading?.conditions,
  };
}
