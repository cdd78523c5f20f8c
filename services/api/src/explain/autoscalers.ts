// What scales a workload, and what each last did.
import { actionOn } from '@flotilla/auth';
import { CronFederatedHPA, type CronRule, setsBounds } from '@flotilla/kinds/cron-federated-hpa';
import {
  boundsOf,
  currentIn,
  describeMetric,
  FederatedHPA,
  type Figures,
  metricsOf,
  type MetricSource,
  sourceOf,
  statusOf,
} from '@flotilla/kinds/federated-hpa';
import { jsonEqual } from '@flotilla/base/json';
import { conditionOf, identify, identityOf, type ObjectReference, referenceTo } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import type { QueryContext } from '../admin/context.ts';
import type { ExplainedAutoscaler } from './explanation.ts';

export const SERVICE_DOWN = 'the autoscaler service is not running, so it does nothing';

function describeFigure(source: MetricSource, { status }: FederatedHPA): string {
  const reported = status?.currentMetrics?.find((one) => jsonEqual(one, statusOf(source, currentIn(one) ?? {})));
  const current = reported && currentIn(reported);
  const keys = ['averageUtilization', 'value', 'averageValue'] as const;
  const key = keys.find((one) => source.target[one] !== undefined && (!current || one in current)) ?? 'averageValue';
  const shown = (figures: Figures) => `${String(figures[key])}${key === 'averageUtilization' ? '%' : ''}`;
  const figure = current ? shown(current) + (key === 'averageValue' ? ' for each pod' : '') : 'unknown';
  return `${describeMetric(source)} is ${figure}, with a target of ${shown(source.target)}`;
}

function explainFederated(autoscaler: FederatedHPA): ExplainedAutoscaler {
  const { min, max } = boundsOf(autoscaler);
  const [able, active, limited, read, contested] = [
    'AbleToScale',
    'ScalingActive',
    'ScalingLimited',
    'ClustersRead',
    'Contested',
  ].map((type) => conditionOf(autoscaler, type));
  const faults = [able, active].filter((one) => one?.status === 'False');
  const refused = limited?.reason === 'NotScheduled' ? limited : undefined;
  const warnings = [refused, read?.status === 'False' ? read : undefined, contested].filter((one) => one !== undefined);
  const restraints = [
    able?.reason.endsWith('Stabilized') ? able : undefined,
    limited?.status === 'True' && !refused ? limited : undefined,
  ];
  const rescales = [...(autoscaler.status?.history?.rescales ?? [])];
  const last = rescales.at(-1);
  const remarks = [
    ...[...faults, ...warnings].flatMap((one) => one?.message ?? []),
    `it keeps the replicas between ${min} and ${max}`,
    ...metricsOf(autoscaler).map((metric) => describeFigure(sourceOf(metric), autoscaler)),
    ...restraints.flatMap((one) => one?.message ?? []),
  ];
  return {
    autoscaler: referenceTo(autoscaler),
    state: faults.length > 0 ? 'Inactive' : warnings.length > 0 ? 'Warning' : able ? 'Active' : 'Pending',
    details: [...remarks, ...(last ? [`it went from ${last.from} to ${last.to} at ${last.time}: ${last.reason}`] : [])],
    remarks,
    scaling: { min, max, rescales },
  };
}

function effectOf({ targetReplicas, targetMinReplicas, targetMaxReplicas }: CronRule, cron: CronFederatedHPA): string {
  const figures = setsBounds(cron)
    ? { minReplicas: targetMinReplicas, maxReplicas: targetMaxReplicas }
    : { replicas: targetReplicas };
  return Object.entries(figures)
    .flatMap(([field, value]) => (value === undefined ? [] : `${field} to ${value}`))
    .join(' and ');
}

function explainCron(cron: CronFederatedHPA): ExplainedAutoscaler {
  const rules = cron.spec.rules.map((rule) => {
    const history = cron.status?.executionHistories?.find(({ ruleName }) => ruleName === rule.name);
    const [[success], [failure]] = [history?.successfulExecutions ?? [], history?.failedExecutions ?? []];
    const hasFailed = failure !== undefined && failure.executionTime > (success?.executionTime ?? '');
    return {
      name: rule.name,
      sets: effectOf(rule, cron),
      schedule: rule.schedule,
      timeZone: rule.timeZone,
      suspended: rule.suspend === true,
      next: history?.nextExecutionTime,
      failure: hasFailed ? { time: failure.executionTime, message: failure.message } : undefined,
    };
  });
  return {
    autoscaler: referenceTo(cron),
    state: rules.some(({ failure }) => failure)
      ? 'Warning'
      : !cron.status
        ? 'Pending'
        : rules.some(({ next }) => next)
          ? 'Active'
          : 'Inactive',
    details: rules.flatMap(({ name, sets, schedule, suspended, next, failure }) => [
      ...(failure ? [`rule ${name} failed at ${failure.time}: ${failure.message}`] : []),
      `rule ${name} ${suspended ? 'is suspended' : `sets ${sets} at ${next ?? schedule}`}`,
    ]),
    remarks: [],
    rules,
  };
}

const stopped = (one: ExplainedAutoscaler): ExplainedAutoscaler => ({
  ...one,
  state: 'Inactive',
  details: [SERVICE_DOWN],
  remarks: [SERVICE_DOWN],
  rules: one.rules?.map((rule) => ({ ...rule, next: undefined })),
});

export function explainAutoscalers(
  workload: ObjectReference,
  isServiceDown: boolean,
  { scalersOf, allows }: QueryContext,
): ExplainedAutoscaler[] {
  const { federated, crons } = scalersOf(identityOf(workload));
  const ofBounds = federated.flatMap((one) => scalersOf(identify(one)).crons);
  const mayList = (kind: Kind) => allows(actionOn('list', kind, { namespace: workload.namespace }));
  return [
    ...(mayList(FederatedHPA) ? federated.map(explainFederated) : []),
    ...(mayList(CronFederatedHPA) ? [...crons, ...ofBounds].map(explainCron) : []),
  ].map((one) => (isServiceDown ? stopped(one) : one));
}
