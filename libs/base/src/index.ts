// Errors, time, cancellation and hashes. This package knows nothing of Kubernetes.
export { parseDuration } from './duration.ts';
export {
  backoff,
  type Clock,
  type Environment,
  exactTimestamp,
  jumpDetector,
  microTimestamp,
  pause,
  systemEnvironment,
  timestamp,
  validFor,
  wallTimeOf,
} from './environment.ts';
export {
  describeFields,
  type ErrorCode,
  type FieldError,
  FlotillaError,
  hasCode,
  ignoring,
  isAbort,
  isFinal,
  messageOf,
  namedFaults,
} from './errors.ts';
export { groupBy } from './group-by.ts';
export { digestOf, fnv1a } from './hash.ts';
export { onAbort } from './abort.ts';
export { Notifier } from './notifier.ts';
export { isLostRace, retryingRaces } from './retry.ts';
export { acceptedIn, mapRotation, phaseOf, type Rotation, type RotationPhase } from './rotation.ts';
export { Scope, unlessAborted, withTimeout } from './scope.ts';
export { sharingRuns } from './sharing.ts';
export { Tasks } from './tasks.ts';
export { counted, describeBytes, firstFew, shortened } from './text.ts';
export { type Shares, tiesDescendFor, webster, type Weighted } from './webster.ts';
export { authorityIdOf, certificatesIn, INTERNAL_NAME, MAX_HEADER_BYTES, trusting } from './trust.ts';
