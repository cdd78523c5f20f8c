// Assesses the workloads of a list, from the caches alone.
import { assessWorkload, type State, type WorkloadAssessment } from '@flotilla/assess';
import type { Binding } from '@flotilla/kinds/binding';
import type { ObjectReference } from '@flotilla/kube';
import type { FleetContext } from '../admin/context.ts';
import { dependenciesOf, fleetOf, inputsOf, servicesDown } from './inputs.ts';

export interface Assessor {
  /** Cheap enough to count and sort all by. */
  stateOf(workload: ObjectReference, binding: Binding | undefined): State;
  /** For those that are shown. It has the same state. */
  assess(workload: ObjectReference, binding: Binding | undefined): WorkloadAssessment;
}

/** For one request. */
export async function openAssessor(context: FleetContext): Promise<Assessor> {
  const fleet = fleetOf(await servicesDown(context), context);
  return {
    stateOf(workload, binding) {
      const inputs = () => inputsOf(workload, binding, fleet, context);
      return binding ? context.states.stateOf(binding, fleet, inputs) : assessWorkload(inputs()).state;
    },
    assess(workload, binding) {
      const inputs = inputsOf(workload, binding, fleet, context);
      return assessWorkload({ ...inputs, dependencies: dependenciesOf(inputs.template, context) });
    },
  };
}

/** Fewer are assessed in the time that a request takes anyway. */
const MIN_BINDINGS_AHEAD = 2000;
const BINDINGS_IN_A_TURN = 100;

/** Fills the cache of states, a few at a time, so that the first list after many changes does not have to. */
export async function assessAhead(context: FleetContext, nextTurn: () => Promise<void>): Promise<void> {
  if (context.bindings.size < MIN_BINDINGS_AHEAD) return;
  const assessor = await openAssessor(context);
  const unknown = context.bindings.values().filter((binding) => !context.states.knows(binding));
  for (const [index, binding] of unknown.entries()) {
    assessor.stateOf(binding.spec.resource, binding);
    if ((index + 1) % BINDINGS_IN_A_TURN === 0) await nextTurn();
  }
}
