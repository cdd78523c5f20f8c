// Foretells whether an action's requests would be refused. Each is still authorized when it is made.
import { type Action, holderKindOf, mayApproveByAnnotation } from '@flotilla/actions';
import { actionOn, type ResourceAction } from '@flotilla/auth';
import { stagedBy } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { approvalKindOf } from '@flotilla/kinds/rollout-approval';
import { rolloutKindOf } from '@flotilla/kinds/rollout-policy';
import type { QueryContext } from '../admin/context.ts';

export function rightsFor(action: Action, { allows, allObjects }: QueryContext): ResourceAction[] {
  if ('cluster' in action) return [actionOn('patch', Cluster, { name: action.cluster })];
  const { subject, step } = action;
  const { metadata } = subject.holder;
  const annotate = actionOn('patch', holderKindOf(subject), metadata);
  if (step.verb === 'approve') {
    const create = actionOn('create', approvalKindOf(metadata), { namespace: metadata.namespace });
    if (mayApproveByAnnotation(subject) && allows(annotate)) return [annotate];
    const policy = stagedBy(metadata, subject.rollout);
    return subject.rollout.restricted ? [create, actionOn('approve', rolloutKindOf(policy), policy)] : [create];
  }
  if (step.verb !== 'undo' || subject.isRelease) return [annotate];
  const { resource } = subject.holder.spec;
  const kind = allObjects.kindOf(resource);
  return [annotate, ...(kind ? ['get', 'update'].map((verb) => actionOn(verb, kind, resource)) : [])];
}
