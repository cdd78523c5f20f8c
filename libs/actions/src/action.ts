import type { Client } from './client.ts';
import { type ClusterVerb, retaint } from './cluster.ts';
import { steer } from './steer.ts';
import type { RolloutSubject, Step } from './steps.ts';

export type Action =
  { readonly cluster: string; readonly verb: ClusterVerb } | { readonly subject: RolloutSubject; readonly step: Step };

/** It resolves once the writes are stored. The services act on them afterwards. */
export const perform = (client: Client, action: Action): Promise<unknown> =>
  'cluster' in action ? retaint(client, action.cluster, action.verb) : steer(client, action.subject, action.step);

/** How the admin API names it. */
export function requestFor(action: Action) {
  if ('cluster' in action) return { action: action.verb, cluster: action.cluster };
  const { step, subject } = action;
  const { namespace, name } = subject.holder.metadata;
  return {
    action: step.verb,
    namespace,
    ...(subject.isRelease ? { release: name } : { binding: name }),
    stage: step.verb === 'approve' ? step.stage : undefined,
    toRevision: step.verb === 'undo' ? step.toRevision : undefined,
  };
}
