// Makes a kind's two status operations from a table of its fields.
import { filterKeys, type JsonObject, objectAt } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import type { Operations } from '../rule-set.ts';
import { each, type Fold, sum, withFields } from './folds.ts';
import { generationsOf, observedGenerationOf, type Reach } from './generations.ts';
import { heldReplicasOf } from './held.ts';
import { countAt, isEmpty, without } from './paths.ts';

export interface StatusRule {
  /** How each field is made of the clusters' values. These fields are reflected. */
  readonly fields: Readonly<Record<string, Fold>>;
  /** More fields to reflect, or the whole status. */
  readonly reflects?: readonly string[] | 'whole';
  /** What is reflected for a field that the copy lacks. */
  readonly defaults?: JsonObject;
  /** Reflects the generations, and advances `observedGeneration`. */
  readonly tracksGeneration?: Reach;
  /** Fields of the template's status that are not listed are dropped. */
  readonly replaces?: boolean;
  /** The status of a workload that is on one cluster is that cluster's, as it is. */
  readonly copiesSingle?: boolean;
  /** The fields are also folded over no clusters at all. Otherwise that changes nothing. */
  readonly foldsNothing?: boolean;
  /** Only the status is ever written, so this shows only in `flotilla interpret`, which prints what karmadactl does. */
  readonly dropsSpec?: boolean;
  /** Values that are left out of the aggregated status, at any depth. */
  readonly omits?: (value: unknown) => boolean;
}

export type StatusRules = Pick<Operations, 'InterpretStatus' | 'AggregateStatus'>;

function reflected(status: JsonObject, { fields, reflects = [], defaults }: StatusRule): JsonObject {
  if (reflects === 'whole') return status;
  return { ...defaults, ...filterKeys(status, (field) => Object.hasOwn(fields, field) || reflects.includes(field)) };
}

/** Those who read a report do not have the copy's strategy, and would take held replicas for an unfinished update. */
function heldIn(copy: KubeObject, { fields }: StatusRule): JsonObject | undefined {
  const [current, updated] = Object.hasOwn(fields, 'updatedNumberScheduled')
    ? ['currentNumberScheduled', 'updatedNumberScheduled']
    : ['replicas', 'updatedReplicas'];
  if (!Object.hasOwn(fields, updated)) return undefined;
  const total = countAt(copy.status, current);
  const heldReplicas = Math.min(total - countAt(copy.status, updated), heldReplicasOf(copy, total));
  return heldReplicas > 0 ? { heldReplicas } : undefined;
}

const statusOf = (rule: StatusRule): StatusRules => ({
  InterpretStatus(copy) {
    const status = objectAt(copy, 'status');
    if (!status) return undefined;
    return { ...reflected(status, rule), ...heldIn(copy, rule), ...(rule.tracksGeneration && generationsOf(copy)) };
  },

  AggregateStatus(template, reports, now) {
    const { fields, tracksGeneration, replaces, copiesSingle, foldsNothing = tracksGeneration, omits = isEmpty } = rule;
    if (reports.length === 0 && !foldsNothing) return template;
    const statuses = reports.map(({ status }) => status);
    if (copiesSingle && statuses.length === 1) return statuses[0] ? { ...template, status: statuses[0] } : template;

    const tally = { template, reports, now };
    const folded = withFields(fields)(statuses, template.status, tally);
    const status = {
      ...(!replaces && filterKeys(objectAt(template, 'status'), (field) => !Object.hasOwn(fields, field))),
      ...(without(folded, omits) as JsonObject),
      ...(tracksGeneration && { observedGeneration: observedGenerationOf(tally, tracksGeneration) }),
    };
    return { ...template, ...(rule.dropsSpec && { spec: undefined }), status };
  },
});

/** For a kind that is built in, which leaves a count of zero out unless it has a default. */
export function builtInStatusOf(rule: StatusRule): StatusRules {
  const rules = statusOf(rule);
  const InterpretStatus = (copy: KubeObject) => {
    const status = rules.InterpretStatus(copy);
    return status && rule.reflects !== 'whole'
      ? { ...rule.defaults, ...filterKeys(status, (field) => status[field] !== 0) }
      : status;
  };
  return { ...rules, InterpretStatus };
}

/** For an operator's kind, whose copy reflects `{}` while it has no status. */
export function operatorStatusOf(rule: StatusRule): StatusRules {
  const rules = statusOf(rule);
  return { ...rules, InterpretStatus: (copy) => rules.InterpretStatus(copy) ?? {} };
}

export const sums = (...fields: readonly string[]): Record<string, Fold> => each(sum, ...fields);

export const zeros = (...fields: readonly string[]): JsonObject =>
  Object.fromEntries(fields.map((field) => [field, 0]));

export const isEmptyOrZero = (value: unknown): boolean =>
  isEmpty(value) || value === 0 || value === '' || value === '0s';

export const REPLICA_COUNTS = ['replicas', 'readyReplicas', 'availableReplicas'];
export const DEPLOYMENT_COUNTS = [...REPLICA_COUNTS, 'updatedReplicas', 'unavailableReplicas'];
export const STATEFUL_COUNTS = [...REPLICA_COUNTS, 'updatedReplicas', 'currentReplicas'];
export const DAEMON_COUNTS = [
  'currentNumberScheduled',
  'desiredNumberScheduled',
  'updatedNumberScheduled',
  'numberReady',
  'numberAvailable',
  'numberUnavailable',
  'numberMisscheduled',
];
