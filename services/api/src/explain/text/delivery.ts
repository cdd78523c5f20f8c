// The words for what keeps a workload from running on its clusters.
import type { CopyProblem, PodDependency } from '@flotilla/assess';
import { SKIP_NAMESPACE } from '@flotilla/kinds/template';
import type { ApplyErrorReason } from '@flotilla/kinds/work';
import { command, describeProblem, listed, nameOf, typed, withFullStop } from './phrases.ts';
import type { ReasonWith, Wording } from './wording.ts';

const endingWith = (problem: CopyProblem | undefined) =>
  problem ? `: ${withFullStop(describeProblem(problem))}` : '.';

const firstFailure = ({ clusters: [first = ''], problem }: ReasonWith<ApplyErrorReason | 'RefusedByMember'>) =>
  `${first}: ${problem.message}`;

const whyNotSent = (dependency: PodDependency | undefined, clusters: readonly string[]) =>
  dependency?.exists ? `not sent to ${listed(clusters)}` : 'not on the control plane';

const howToSend = ({ exists }: PodDependency) =>
  exists
    ? 'Set `propagateDeps: true` in the policy, unless the members have their own.'
    : 'Create it, and set `propagateDeps: true` in the policy.';

export const DELIVERY_WORDING = {
  RenderFailed: ({ message }) => ({
    summary: message,
    message: `${message}.`,
    advice: 'Fix that override, script, annotation or variable. The copies stay as they were.',
  }),
  DeliveredByAnother: ({ message, binding, isNamespace }) =>
    isNamespace
      ? {
          summary: message,
          message: 'A namespace goes to every cluster by itself, so its policy has no effect.',
          advice: `Delete the policy, or create the namespace with the label ${typed(`${SKIP_NAMESPACE}=true`)}.`,
        }
      : { summary: message, message: `${message}.`, advice: `Delete one of the two bindings. This one is ${binding}.` },
  CredentialsExpiring: ({ cluster, warning }) => ({
    summary: `a token for ${cluster} ${warning.reason === 'Expired' ? 'has expired' : 'is about to expire'}`,
    message: `For ${cluster}, ${withFullStop(warning.message)}`,
    advice: `Give it new tokens: ${typed(`flotilla renew ${cluster} --cluster-kubeconfig FILE`)}.`,
  }),
  DispatchingSuspended: ({ clusters }) => ({
    summary: `dispatching to ${listed(clusters)} is suspended`,
    message: `Nothing is sent to ${listed(clusters)}, where dispatching is suspended.`,
    advice: "Remove the policy's suspension.",
  }),
  ClusterNotReady: ({ clusters, problem }) => ({
    summary: `nothing reaches ${listed(clusters)}, which is not Ready`,
    message: `Nothing reaches ${listed(clusters)}, which is not Ready${endingWith(problem)}`,
    advice: `Bring it back, or move off it: ${typed(`flotilla drain ${clusters[0] ?? ''}`)}.`,
  }),
  AwaitingReadiness: ({ clusters }) => ({
    summary: `it waits for ${listed(clusters)} to recover`,
    message: `It waits for ${listed(clusters)} to recover. A cluster that answers again is Ready once it has done so for a while.`,
  }),
  AlreadyOnMember: (reason) => ({
    summary: firstFailure(reason),
    message: `${listed(reason.clusters)} already has an object of this name, which is not Flotilla's.`,
    advice: 'Delete it there, or take it over with `conflictResolution: Overwrite` in the policy.',
  }),
  RefusedByMember: (reason) => ({
    summary: firstFailure(reason),
    message: `It is refused by ${listed(reason.clusters)}${endingWith(reason.problem)}`,
    advice: 'Fix the object or the member. It is tried again by itself.',
  }),
  ImmutableChange: (reason) => ({
    summary: firstFailure(reason),
    message: `On ${listed(reason.clusters)} the edit changes a field that is immutable${endingWith(reason.problem)}`,
    advice:
      'Undo the edit, or have the copy deleted and created again: set the annotation ' +
      '`flotilla.dev/on-immutable-change: replace`. What holds data is never replaced.',
  }),
  RuleFailed: (reason) => ({
    summary: firstFailure(reason),
    message: `Nothing is sent to ${listed(reason.clusters)}, since a rule for its kind fails${endingWith(reason.problem)}`,
    advice: 'Fix that script or webhook.',
  }),
  JobOutcomeUnknown: ({ clusters }) => ({
    summary: `it was removed from ${listed(clusters)}, and may have finished`,
    message: `It was removed from ${listed(clusters)} while Flotilla was not watching. It may have finished, so it is not run again.`,
    advice: 'To run it again, delete it and create it again.',
  }),
  MissingDependency(reason) {
    const { clusters, dependency } = reason;
    const [object, isCertain] = 'missing' in reason ? [reason.missing, true] : [reason.dependency.object, false];
    const unsent = clusters.filter((name) => dependency && !dependency.sentTo.includes(name));
    const why = whyNotSent(dependency, unsent);
    const lack = `missing on ${listed(clusters)}`;
    const use = `pods use ${nameOf(object)}, which is ${unsent.length === 0 ? lack : isCertain ? `${why}, and is ${lack}` : why}`;
    const words = {
      summary: isCertain ? `its ${use}` : `it is not healthy on ${listed(clusters)}, and its ${use}`,
      message: `Its ${use}.`,
    };
    if (!dependency) return { ...words, advice: 'Create it there, or set `propagateDeps: true` in the policy.' };
    if (unsent.length === 0) return { ...words, advice: `See why it has not arrived: ${command('explain', object)}.` };
    return { ...words, advice: howToSend(dependency) };
  },
  DependencyNotSent({ clusters, dependency }) {
    const use = `pods will use ${nameOf(dependency.object)}, which is ${whyNotSent(dependency, clusters)}`;
    return {
      summary: `its ${use}`,
      message: `Its ${use}. They may fail on a member that does not have its own.`,
      advice: howToSend(dependency),
    };
  },
  StatusStale: ({ clusters, problem }) => ({
    summary: `on ${listed(clusters)}, ${describeProblem(problem)}`,
    message: `Its state on ${listed(clusters)} is not known${endingWith(problem)}`,
    advice: 'Check the way to the member, and that Flotilla may list and watch this kind there.',
  }),
  InterpreterUnavailable: ({ clusters, problem }) => ({
    summary: `for ${listed(clusters)}, ${describeProblem(problem)}`,
    message: `Its state on ${listed(clusters)} is not known, and edits wait${endingWith(problem)}`,
    advice: `Check the interpreter service: ${typed('flotilla status')}. The copies run on as they are.`,
  }),
  NotHealthy: ({ clusters, problem }, workload) => ({
    summary: `it is not healthy on ${listed(clusters)}`,
    message: `It is on ${listed(clusters)}, but not healthy there${endingWith(problem)}`,
    advice: `Look at its pods: ${command('pods', workload)}.`,
  }),
  HealthUnknown: ({ clusters }) => ({
    summary: `nothing is known of it on ${listed(clusters)}`,
    message: `Its health on ${listed(clusters)} is not known. Its events say so if the kind's rule fails.`,
  }),
} satisfies Partial<Wording>;
