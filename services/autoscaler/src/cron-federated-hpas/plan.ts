// A rule is due when its stored next time has come. The target and that time change in one commit, so a rule runs once.
import { describeFields, type Environment, timestamp } from '@flotilla/base';
import { unlessEmpty } from '@flotilla/base/json';
import { lastTime, nextTime } from '@flotilla/kinds/cron';
import {
  CronFederatedHPA,
  type CronRule,
  DEFAULT_HISTORY_LIMIT,
  type ExecutionHistory,
} from '@flotilla/kinds/cron-federated-hpa';
import { FederatedHPA } from '@flotilla/kinds/federated-hpa';
import { warningEvent } from '@flotilla/kube';
import type { Effect } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import { refusalOf, type Scalable, scaleTo } from '../scale.ts';

/** What the rules act on, or why there is nothing. */
export type CronTarget = Scalable | { readonly autoscaler: FederatedHPA } | { readonly message: string };

interface Run {
  readonly cron: CronFederatedHPA;
  readonly rule: CronRule;
  readonly scheduledAt: number;
  readonly failure?: string;
}

export interface CronPlan {
  readonly effects: readonly Effect[];
  readonly runs: readonly Run[];
  readonly againAt: number;
}

/** Of the times that were missed, the last. A stored time that is not the rule's own is from before an edit. */
function dueTimeOf(rule: CronRule, history: ExecutionHistory | undefined, now: number): number | undefined {
  const stored = Date.parse(history?.nextExecutionTime ?? '');
  const isDue = !rule.suspend && stored <= now && nextTime(rule, stored - 1) === stored;
  return isDue ? lastTime(rule, stored, now) : undefined;
}

function setReplicas(target: Scalable, due: readonly Run[], now: number) {
  const runs = due.map((run) => ({ ...run, failure: refusalOf(target, run.rule.targetReplicas ?? 0) }));
  const replicas = runs.findLast(({ failure }) => !failure)?.rule.targetReplicas;
  return { runs, writes: replicas === undefined ? [] : [scaleTo(target, replicas, now)] };
}

function setBounds(stored: FederatedHPA, due: readonly Run[], environment: Environment) {
  let autoscaler = stored;
  const runs = due.map((run) => {
    const { spec } = autoscaler;
    const { targetMinReplicas: minReplicas = spec.minReplicas, targetMaxReplicas: maxReplicas = spec.maxReplicas } =
      run.rule;
    const changed = { ...autoscaler, spec: { ...spec, minReplicas, maxReplicas } };
    const faults = [...(FederatedHPA.validate?.(changed, stored, environment) ?? [])];
    if (faults.length === 0) autoscaler = changed;
    return { ...run, failure: describeFields(faults) || undefined };
  });
  return { runs, writes: [put(FederatedHPA, stored, autoscaler)] };
}

function carryOut(
  target: CronTarget,
  due: readonly Run[],
  environment: Environment,
): { runs: Run[]; writes: Effect[] } {
  if (due.length === 0) return { runs: [], writes: [] };
  if ('message' in target) return { runs: due.map((run) => ({ ...run, failure: target.message })), writes: [] };
  return 'autoscaler' in target
    ? setBounds(target.autoscaler, due, environment)
    : setReplicas(target, due, environment.clock.now());
}

function recorded(
  rule: CronRule,
  earlier: ExecutionHistory | undefined,
  run: Run | undefined,
  target: CronTarget,
  now: number,
): ExecutionHistory {
  const { successfulHistoryLimit = DEFAULT_HISTORY_LIMIT, failedHistoryLimit = DEFAULT_HISTORY_LIMIT } = rule;
  const [successes, failures] = [[...(earlier?.successfulExecutions ?? [])], [...(earlier?.failedExecutions ?? [])]];
  const times = run && { scheduleTime: timestamp(run.scheduledAt), executionTime: timestamp(now) };
  const applied =
    'autoscaler' in target
      ? { appliedMinReplicas: rule.targetMinReplicas, appliedMaxReplicas: rule.targetMaxReplicas }
      : { appliedReplicas: rule.targetReplicas };
  if (times && run.failure) failures.unshift({ ...times, message: run.failure });
  else if (times) successes.unshift({ ...times, ...applied });
  const next = rule.suspend ? Infinity : nextTime(rule, now);
  return {
    ruleName: rule.name,
    nextExecutionTime: next < Infinity ? timestamp(next) : undefined,
    successfulExecutions: unlessEmpty(successes.slice(0, successfulHistoryLimit)),
    failedExecutions: unlessEmpty(failures.slice(0, failedHistoryLimit)),
  };
}

const historyOf = ({ status }: CronFederatedHPA, rule: CronRule) =>
  status?.executionHistories?.find(({ ruleName }) => ruleName === rule.name);

/** For all the CronFederatedHPAs of one target, in order of name. */
export function planCrons(crons: readonly CronFederatedHPA[], target: CronTarget, environment: Environment): CronPlan {
  const now = environment.clock.now();
  // In order of time, so that after an outage the target is as the latest rule would have left it. Ties keep the list's order.
  const due = crons
    .flatMap((cron) =>
      cron.spec.rules.flatMap((rule) => {
        const scheduledAt = dueTimeOf(rule, historyOf(cron, rule), now);
        return scheduledAt === undefined ? [] : { cron, rule, scheduledAt };
      }),
    )
    .sort((a, b) => a.scheduledAt - b.scheduledAt);
  const { runs, writes } = carryOut(target, due, environment);
  const reports = crons.map((cron) => {
    const runOf = (rule: CronRule) => runs.find((run) => run.cron === cron && run.rule === rule);
    const executionHistories = cron.spec.rules.map((rule) =>
      recorded(rule, historyOf(cron, rule), runOf(rule), target, now),
    );
    return { cron, executionHistories };
  });
  const nextTimes = reports.flatMap(({ executionHistories }) =>
    executionHistories.flatMap(({ nextExecutionTime }) => nextExecutionTime ?? []),
  );
  return {
    runs,
    effects: [
      ...writes,
      ...reports.map(({ cron, ...status }) => put(CronFederatedHPA, cron, { ...cron, status })),
      ...runs.flatMap(({ cron, rule, failure }) =>
        failure ? warningEvent(cron, 'ScaleFailed', `rule ${rule.name}: ${failure}`) : [],
      ),
    ],
    againAt: Math.min(...nextTimes.map(Date.parse)),
  };
}
