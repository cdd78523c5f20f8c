// What one caller is shown of a plan.
import type { Action } from '@flotilla/actions';
import { actionOn } from '@flotilla/auth';
import { type Binding, BINDING_KINDS, bindingKindOf } from '@flotilla/kinds/binding';
import { identityOf, keyOf, referenceTo } from '@flotilla/kube';
import type { QueryContext } from '../../admin/context.ts';
import { listing } from '../../admin/query.ts';
import { mayGet } from '../../admin/rights.ts';
import { subjectOf } from '../../explain/inputs.ts';
import { overrideSelects } from '../../explain/overrides.ts';
import type { Preview, PreviewedWorkload } from '../schemas.ts';
import type { ActionPlan } from './planner.ts';

const MAX_WORKLOADS = 100;

/** A manifest is made of a template and its overrides, so its fields are for those who may read them all. */
function mayReadManifests(binding: Binding, context: QueryContext): boolean {
  const { histories, allObjects, overrides } = context;
  const [history, live] = [histories.get(keyOf(binding.metadata)), allObjects.find(identityOf(binding.spec.resource))];
  if (!history) return false;
  const kept = history.revisions.flatMap((one) => [one.template.value, ...one.overrides.value]);
  // A plan also takes in those that no revision has yet.
  const subject = live && subjectOf(live.object, context);
  const present = overrides
    .values()
    .filter(({ metadata }) => [undefined, binding.metadata.namespace].includes(metadata.namespace))
    .filter((policy) => subject && overrideSelects(policy, subject));
  return [...kept, ...(history.undone?.standIn.value ?? []), ...present].every((object) =>
    mayGet(referenceTo(object), context),
  );
}

function visiblePart(change: PreviewedWorkload, context: QueryContext): PreviewedWorkload | [] {
  const [binding] = context.bindingsByTemplate.get(identityOf(change.workload));
  if (!binding || !context.allows(actionOn('get', bindingKindOf(binding.metadata), binding.metadata))) return [];
  const hasFields = change.clusters.some(({ differences }) => differences.length > 0);
  if (!hasFields || mayReadManifests(binding, context)) return change;
  const clusters = change.clusters.map((one) => ({ ...one, differences: [], moreDifferences: 0 }));
  return { ...change, clusters, hidden: true };
}

export function shownTo(context: QueryContext, action: Action, plan: ActionPlan): NonNullable<Preview['plan']> {
  const visible = plan.workloads.flatMap((change) => visiblePart(change, context));
  const [stuck, others] = [visible.filter(({ problem }) => problem), visible.filter(({ problem }) => !problem)];
  // By rights and not by what was left out, which would itself say something of other namespaces.
  const namespace = 'subject' in action ? action.subject.holder.metadata.namespace : undefined;
  const seesAll = listing(...BINDING_KINDS)({ namespace }).every(context.allows);
  const isRollingOut = ({ workload }: PreviewedWorkload) =>
    context.bindingsByTemplate.get(identityOf(workload)).some(({ status }) => status?.rollout?.stages);
  const notes = [
    !seesAll && 'Workloads that you may not read are left out, and may change too.',
    'cluster' in action &&
      action.verb === 'drain' &&
      visible.some(isRollingOut) &&
      'Some of these are being rolled out. A rollout halts if a stage loses the clusters that were to try it.',
    ...plan.notes,
  ];
  return {
    rollout: plan.rollout,
    workloads: [...stuck, ...others].slice(0, MAX_WORKLOADS),
    moreWorkloads: Math.max(visible.length - MAX_WORKLOADS, 0),
    changed: visible.filter(({ clusters }) => clusters.length > 0).length,
    unplaceable: stuck.length,
    notes: notes.filter((note) => note !== false),
  };
}
