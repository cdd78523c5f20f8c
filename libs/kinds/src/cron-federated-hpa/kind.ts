import { groupKindOf, type Resource } from '@flotilla/kube';
import { column, type Kind } from '@flotilla/kube/kind';
import {
  checkEach,
  checkRange,
  defaulting,
  described,
  type Faults,
  flag,
  int32,
  list,
  struct,
  text,
  time,
  withObjectHeader,
} from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { checkSchedule, timeZoneSchema } from '../cron/index.ts';
import { checkReference, FederatedHPA, referenceSchema, targetOf } from '../federated-hpa/index.ts';

const MAX_RULES = 100;
const MAX_RULE_NAME_LENGTH = 32;
const MAX_HISTORY_LIMIT = 32;
export const DEFAULT_HISTORY_LIMIT = 3;

const historyLimit = defaulting(int32, DEFAULT_HISTORY_LIMIT);
const rule = struct(
  {
    name: described('Its name, of at most 32 characters.', text),
    schedule: described('When it acts, as a cron schedule of five fields.', text),
  },
  {
    timeZone: timeZoneSchema,
    suspend: described('While this is true, it does not act.', defaulting(flag, false)),
    targetReplicas: described('The replicas to give a workload.', int32),
    targetMinReplicas: described('The minReplicas to give a FederatedHPA.', int32),
    targetMaxReplicas: described('The maxReplicas to give a FederatedHPA.', int32),
    successfulHistoryLimit: described('How many successful runs the status keeps, from 1 to 32.', historyLimit),
    failedHistoryLimit: described('How many failed runs the status keeps, from 0 to 32.', historyLimit),
  },
);
const spec = struct(
  {
    scaleTargetRef: described('The template or the FederatedHPA to change, in the same namespace.', referenceSchema),
    rules: described('What to set, and when. Rules that are due together act in this order.', list(rule)),
  },
  {},
);

const times = {
  scheduleTime: described('When it was due.', time),
  executionTime: described('When it ran.', time),
};
const success = struct(times, {
  appliedReplicas: described('The replicas that it set.', int32),
  appliedMinReplicas: described('The minReplicas that it set.', int32),
  appliedMaxReplicas: described('The maxReplicas that it set.', int32),
});
const history = struct(
  { ruleName: described('The rule.', text) },
  {
    nextExecutionTime: described('When it next acts. A suspended rule has none.', time),
    successfulExecutions: described('Its latest runs, newest first.', list(success)),
    failedExecutions: described(
      'Its latest failures, newest first.',
      list(struct({ ...times, message: described('Why it failed.', text) }, {})),
    ),
  },
);
const status = struct({}, { executionHistories: described('One entry for each rule.', list(history)) });

export type CronFederatedHPA = Resource<Static<typeof spec>, Static<typeof status>>;
export type CronRule = Static<typeof rule>;
export type ExecutionHistory = Static<typeof history>;

/** Otherwise it sets a workload's replicas. */
export const setsBounds = (cron: CronFederatedHPA): boolean =>
  groupKindOf(targetOf(cron)) === groupKindOf(FederatedHPA);

function* checkBounds(at: string, { targetMinReplicas: min, targetMaxReplicas: max }: CronRule): Faults {
  if (min === undefined && max === undefined) {
    yield { field: at, message: 'needs targetMinReplicas or targetMaxReplicas to scale a FederatedHPA' };
  }
  // Whether it may be 0 depends on the FederatedHPA's metrics at the time.
  yield* checkRange(`${at}.targetMinReplicas`, min, 0);
  yield* checkRange(`${at}.targetMaxReplicas`, max, 1);
  if ((min ?? 0) > (max ?? Infinity)) {
    yield { field: `${at}.targetMinReplicas`, message: 'may not be greater than targetMaxReplicas' };
  }
}

function* checkReplicas(at: string, { targetReplicas }: CronRule, kind: string): Faults {
  const field = `${at}.targetReplicas`;
  if (targetReplicas === undefined) {
    yield { field, message: `targetReplicas cannot be nil if you want to scale ${kind}` };
  }
  yield* checkRange(field, targetReplicas, 0);
}

export const CronFederatedHPA: Kind<CronFederatedHPA> = {
  apiVersion: FederatedHPA.apiVersion,
  kind: 'CronFederatedHPA',
  plural: 'cronfederatedhpas',
  shortNames: ['cronfhpa'],
  categories: ['karmada-io'],
  namespaced: true,
  schema: withObjectHeader(
    described(
      "Sets a template's replicas, or the bounds of a FederatedHPA, at set times.",
      struct({ spec: described('What to scale, and when.', spec) }, { status: described('Its runs.', status) }),
    ),
  ),
  hasStatus: true,
  isNotedInPlans: true,
  access: { read: 'view', write: 'edit' },
  columns: [column('Reference-Kind', 'spec.scaleTargetRef.kind'), column('Reference-Name', 'spec.scaleTargetRef.name')],

  *validate(cron, _stored, { clock }) {
    const { scaleTargetRef, rules } = cron.spec;
    yield* checkReference('spec.scaleTargetRef', scaleTargetRef);
    if (scaleTargetRef.apiVersion === FederatedHPA.apiVersion && !setsBounds(cron)) {
      yield { field: 'spec.scaleTargetRef.kind', message: `must be FederatedHPA with ${FederatedHPA.apiVersion}` };
    }
    if (rules.length > MAX_RULES) {
      yield { field: 'spec.rules', message: `may have at most ${MAX_RULES}` };
      return;
    }
    yield* checkEach('spec.rules', rules, function* (at, one) {
      if (!one.name || one.name.length > MAX_RULE_NAME_LENGTH) {
        yield { field: `${at}.name`, message: `must have from 1 to ${MAX_RULE_NAME_LENGTH} characters` };
      }
      if (rules.find(({ name }) => name === one.name) !== one) {
        yield { field: `${at}.name`, message: `"${one.name}" is the name of an earlier rule` };
      }
      yield* checkSchedule(at, one, clock.now());
      yield* setsBounds(cron) ? checkBounds(at, one) : checkReplicas(at, one, scaleTargetRef.kind);
      yield* checkRange(`${at}.successfulHistoryLimit`, one.successfulHistoryLimit, 1, MAX_HISTORY_LIMIT);
      yield* checkRange(`${at}.failedHistoryLimit`, one.failedHistoryLimit, 0, MAX_HISTORY_LIMIT);
    });
  },
};

export const AUTOSCALER_KINDS: readonly Kind[] = [FederatedHPA, CronFederatedHPA];
