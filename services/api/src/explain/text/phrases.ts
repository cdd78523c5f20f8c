import type { CopyProblem, UnknownCluster } from '@flotilla/assess';
import { counted } from '@flotilla/base';
import { keyOf, type ObjectReference } from '@flotilla/kube';

const MAX_NAMED = 5;

export const nameOf = (reference: ObjectReference): string => `${reference.kind} ${keyOf(reference)}`;

export function listed(names: readonly string[]): string {
  const more = names.length - MAX_NAMED;
  return more > 1 ? `${names.slice(0, MAX_NAMED).join(', ')} and ${more} more` : names.join(', ');
}

export const templatesInWords = (count: number): string => counted(count, 'template');

/** What is to be typed. */
export const typed = (text: string): string => `\`${text}\``;

/** Ends a sentence with a message that may have a full stop of its own. */
export const withFullStop = (text: string): string => (text.endsWith('.') ? text : `${text}.`);

export function describeUnknownClusters(unknown: readonly UnknownCluster[]): string | undefined {
  const names = unknown.map(({ name, meant }) => (meant ? `${name} (did you mean ${meant}?)` : name));
  return names.length > 0 ? `There is no cluster named ${names.join(', ')}.` : undefined;
}

const STANDARD_FAULTS = {
  Terminating: 'it is being deleted',
  NotObserved: 'its controller has not seen its latest change',
  Stalled: 'it has stalled',
  Reconciling: 'its controller is still at work',
  NotReady: 'it is not Ready',
};

export function describeProblem(problem: CopyProblem): string {
  switch (problem.code) {
    case 'AlreadyOnMember':
    case 'ImmutableChange':
    case 'RuleFailed':
    case 'JobOutcomeUnknown':
    case 'RefusedByMember':
      return problem.cause;
    case 'ClusterNotReady':
      return problem.probe ?? 'it has not been probed yet';
    case 'AwaitingReadiness':
      return 'its cluster is recovering';
    case 'PodsUnschedulable':
      return `${problem.pods} of its pods fit on no node`;
    case 'StatusStale':
      return `it was last seen ${problem.age} ago, at ${problem.since} (${problem.message})`;
    case 'InterpreterUnavailable':
      return `the interpreter has not answered for ${problem.age} (${problem.message})`;
    case 'CopyDeleted':
      return 'it was deleted there';
    case 'MissingConfiguration':
      return `the member lacks ${listed(problem.objects.map(({ kind, name }) => `${kind} ${name}`))}`;
    case 'StandardFault':
      return STANDARD_FAULTS[problem.fault];
    case 'FailingCondition':
      return problem.message;
  }
}

/** The command that takes this workload, as the user would type it. */
export const command = (verb: string, { kind, name, namespace }: ObjectReference) =>
  typed(`flotilla ${verb} ${kind.toLowerCase()}/${name}${namespace ? ` -n ${namespace}` : ''}`);
