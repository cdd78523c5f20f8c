// What an operator does to a cluster or a rollout, as requests to the Kubernetes API. The commands, the console and
// previews all make them through this package, each with its own client.
//
//   const step = stepFor(subject, 'approve');
//   await perform(client, { subject, step });
export { type Action, perform, requestFor } from './action.ts';
export type { Client } from './client.ts';
export { CLUSTER_VERBS, type ClusterVerb, clusterVerbsFor, DRAINING, retaint } from './cluster.ts';
export { holderKindOf, mayApproveByAnnotation } from './steer.ts';
export { isPaused, ROLLOUT_VERBS, type RolloutSubject, rolloutStepsFor, type Step, stepFor } from './steps.ts';
