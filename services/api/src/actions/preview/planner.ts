// The port by which the api service has an action planned.
import type { Action } from '@flotilla/actions';
import type { PreviewedRollout, PreviewedWorkload } from '../schemas.ts';

/** All that an action would change, whoever may see it. */
export interface ActionPlan {
  readonly rollout?: PreviewedRollout;
  readonly workloads: readonly PreviewedWorkload[];
  readonly notes: readonly string[];
}

/** `state` is JSON lines, as `/state` gives them. It settles only once it has let go of its memory. */
export type Planner = (action: Action, state: AsyncIterable<string>, signal: AbortSignal) => Promise<ActionPlan>;

/** The one message of a process that plans. */
export type PlanWorkerReply = { readonly plan: ActionPlan } | { readonly failure: string };
