import { filterKeys, isObject, objectAt } from '@flotilla/base/json';
import type { RuleSet } from '../rule-set.ts';
import { holds, worstOf } from '../shared/conditions.ts';
import { needing } from '../shared/dependencies.ts';
import { each, type Fold } from '../shared/folds.ts';
import { healthyWhen } from '../shared/health.ts';
import { at, countAt, itemsAt, setAt, textAt } from '../shared/paths.ts';
import { onePod } from '../shared/replicas.ts';
import { keep, keepIf, keepInContainers, type Retain } from '../shared/retain.ts';
import { builtInStatusOf, sums, zeros } from '../shared/status.ts';

const nameOf = (item: unknown) => textAt(item, 'name');

/** Keeps the named items that the member has added to these lists. */
const keepAdded =
  (...paths: string[]): Retain =>
  (desired, observed) =>
    paths.reduce((result, path) => {
      const ours = itemsAt(desired, path);
      const theirs = itemsAt(observed, path).filter((item) => !ours.map(nameOf).includes(nameOf(item)));
      return theirs.length > 0 ? setAt(result, path, [...ours, ...theirs]) : result;
    }, desired);

const keepMounts = keepInContainers((container, counterpart) =>
  counterpart ? { ...(container as object), volumeMounts: at(counterpart, 'volumeMounts') } : container,
);

/** A member binds a pod to a node and mounts a token into it, and neither can be changed afterwards. */
const keepPodBinding: Retain = (desired, observed) =>
  keepMounts(keep('spec.nodeName', 'spec.serviceAccountName', 'spec.volumes')(desired, observed), observed);

/** A member gives a claim its volume and, if it names none, the default class. Neither can be changed afterwards. */
const keepClaimBinding: Retain = (desired, observed) => {
  const namesNoClass = at(desired, 'spec.storageClassName') === undefined;
  return keep('spec.volumeName', ...(namesNoClass ? ['spec.storageClassName'] : []))(desired, observed);
};

const phasesIn = (values: readonly unknown[]) => values.map((phase) => phase || 'Pending');

const firstPhaseOf =
  (...order: string[]): Fold =>
  (values) =>
    order.find((phase) => phasesIn(values).includes(phase));

const claimPhase: Fold = (values) => {
  const phases = values.length > 0 ? phasesIn(values) : ['Pending'];
  return phases.includes('Lost') ? 'Lost' : (phases.findLast((phase) => phase !== 'Bound') ?? 'Bound');
};

const containerStates: Fold = (values) =>
  values
    .flat()
    .filter(isObject)
    .map((one) => filterKeys(one, (field) => field === 'ready' || field === 'state'));

const disruptedPods: Fold = (_, __, { reports }) =>
  Object.fromEntries(
    reports.flatMap(({ clusterName, status }) =>
      Object.entries(objectAt(status, 'disruptedPods') ?? {}).map(([pod, time]) => [`${clusterName}/${pod}`, time]),
    ),
  );

const BUDGET_COUNTS = ['currentHealthy', 'desiredHealthy', 'expectedPods', 'disruptionsAllowed'];
const WHOLE = { reflects: 'whole', replaces: true } as const;

export const CORE_RULES: RuleSet = {
  'v1/Pod': {
    ...onePod(({ spec }) => spec),
    ...needing(({ spec }) => [spec]),
    ...builtInStatusOf({
      ...WHOLE,
      fields: {
        phase: firstPhaseOf('Failed', 'Pending', 'Running', 'Succeeded'),
        conditions: worstOf({ Ready: 'False' }),
        ...each(containerStates, 'containerStatuses', 'initContainerStatuses'),
      },
    }),
    ...healthyWhen(
      (status) => at(status, 'phase') === 'Succeeded' || (at(status, 'phase') === 'Running' && holds(status, 'Ready')),
    ),
    Retain: keepPodBinding,
  },
  'v1/ServiceAccount': { Retain: keepAdded('secrets', 'imagePullSecrets') },
  'v1/Secret': { Retain: keepIf(({ type }) => type === 'kubernetes.io/service-account-token', 'data') },
  'v1/PersistentVolumeClaim': {
    ...builtInStatusOf({ ...WHOLE, fields: { phase: claimPhase }, foldsNothing: true }),
    ...healthyWhen((status) => at(status, 'phase') === 'Bound'),
    Retain: keepClaimBinding,
  },
  'v1/PersistentVolume': {
    ...builtInStatusOf({
      ...WHOLE,
      fields: { phase: firstPhaseOf('Failed', 'Pending', 'Available', 'Bound', 'Released') },
    }),
    Retain: keep('spec.claimRef'),
  },
  'policy/v1/PodDisruptionBudget': {
    ...builtInStatusOf({
      fields: { ...sums(...BUDGET_COUNTS), disruptedPods, conditions: worstOf({ DisruptionAllowed: 'False' }) },
      defaults: zeros(...BUDGET_COUNTS),
      replaces: true,
      foldsNothing: true,
    }),
    ...healthyWhen((status) => countAt(status, 'currentHealthy') >= countAt(status, 'desiredHealthy')),
  },
  'autoscaling/v2/HorizontalPodAutoscaler': builtInStatusOf({
    fields: {
      ...sums('currentReplicas', 'desiredReplicas'),
      conditions: worstOf({ AbleToScale: 'False', ScalingActive: 'False', ScalingLimited: 'True' }),
    },
    defaults: zeros('desiredReplicas'),
    replaces: true,
    foldsNothing: true,
  }),
};
