// What a copy's status says, whatever its kind calls the fields.
export { compareReadiness, withCountsOf, withNothingReady } from './readiness.ts';
export { countsIn, countsOf, hasOldReplicas, isUpAndRunning } from './replicas.ts';
