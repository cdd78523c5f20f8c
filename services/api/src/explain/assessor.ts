// Assesses the workloads of a list, from the caches alone.
import { assessWorkload, type State, type WorkloadAssessment } from '@flotilla/assess';
import type { Binding } from '@flotilla/kinds/binding';
import { identityOf, type ObjectReference } from '@flotilla/kube';
import type { FleetContext } from '../admin/context.ts';
import { dependenciesOf, fleetOf, inputsOf, servicesDown } from './inputs.ts';
import type { WorkloadRow } from './workload-table.ts';

export interface Assessor {
  /** Cheap enough to count and sort many by. */
  stateOf(workload: ObjectReference, binding: Binding | undefined): State;
  /** For those that are shown. It has the same state. */
  assess(workload: ObjectReference, binding: Binding | undefined): WorkloadAssessment;
  /** Assesses what has changed, a slice at a time, since that is everything once a service stops or a cluster joins. */
  catchUp(sliceMs?: number): Promise<void>;
  /** Of every workload. */
  rows(): Promise<WorkloadRow[]>;
}

/** Longer than those of background work, since someone is waiting. */
const SLICE_MS_OF_REQUEST = 50;
/** Fewer are assessed in the time that a request takes anyway. */
const MIN_WORKLOADS_AHEAD = 2000;

/** For one request. */
export async function openAssessor(context: FleetContext): Promise<Assessor> {
  const { table, forEachInSlices } = context;
  const fleet = fleetOf(await servicesDown(context), context);
  table.adopt(fleet);
  const inputsFor = (workload: ObjectReference, binding?: Binding) => inputsOf(workload, binding, fleet, context);
  const catchUp: Assessor['catchUp'] = (sliceMs) =>
    forEachInSlices([...table.outdated], (identity) => table.rowsOf(identity, inputsFor), sliceMs);
  return {
    stateOf(workload, binding) {
      const row = table.rowsOf(identityOf(workload), inputsFor).find((one) => one.binding === binding);
      return (row ?? assessWorkload(inputsFor(workload, binding))).state;
    },
    assess(workload, binding) {
      const inputs = inputsFor(workload, binding);
      return assessWorkload({ ...inputs, dependencies: dependenciesOf(inputs.template, context) });
    },
    catchUp,
    rows: () => catchUp(SLICE_MS_OF_REQUEST).then(() => table.all(inputsFor)),
  };
}

/** So that the first list after many changes does not have to. */
export async function assessAhead(context: FleetContext): Promise<void> {
  if (Math.max(context.bindings.size, context.table.outdated.size) < MIN_WORKLOADS_AHEAD) return;
  await (await openAssessor(context)).catchUp();
}
