// Why some of what the files ask for would not be delivered, from `explain`.
import { firstFew, groupBy, ignoring } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { clustersKeeping, originOf } from '@flotilla/kinds/binding';
import { AWAITING_EDIT, NOT_PROPAGATED } from '@flotilla/kinds/template';
import { groupKindOf, identityOf, type KubeObject, type ObjectReference } from '@flotilla/kube';
import { affectedBy, explainPolicy, isPolicy } from '../../client/policies.ts';
import { deliveredFor } from '../../client/services.ts';
import type { Sandbox } from '../../server/sandbox/index.ts';
import { withNamespace } from '../../terminal/output.ts';
import { isUsableUnpropagated } from '../apply/awaited.ts';
import type { Problem } from './diff.ts';
import type { FleetState, WorkloadState } from './fleet-state.ts';

const MAX_SUBJECTS_SHOWN = 3;
const PROBLEM_REASONS = ['PolicyNotReady', 'InterpreterFailed', 'DeliveredByAnother'];
const WAITING_REASONS = [
  'LazyPolicy',
  'DispatchingSuspended',
  'SchedulingSuspended',
  'OtherScheduler',
  'AwaitingObject',
];
const STAYING_REASONS = ['JobComplete', 'JobFailed', 'JobPinned'];

interface Note {
  readonly subject: ObjectReference;
  readonly message: string;
}

interface Findings {
  /** By identity: the objects in the files, and what the policies among them affect. */
  readonly named: Set<string>;
  readonly problems: Map<string, { workload: ObjectReference; problem: Problem }>;
  readonly notes: string[];
}

/** One note for all the subjects that have the same message. */
function formatNotes(notes: readonly Note[]): string[] {
  return [...groupBy(notes, ({ message }) => message)].map(([message, group]) => {
    const subjects = group.map(({ subject }) => withNamespace(subject));
    return `${firstFew(subjects, MAX_SUBJECTS_SHOWN)}: ${message}`;
  });
}

/** Saves asking about each of the thousands that a wide policy may hold. */
function isDeliveredNormally(template: KubeObject | undefined, { binding, copies }: WorkloadState): boolean {
  const isNoted = [NOT_PROPAGATED, AWAITING_EDIT].some((note) => own(template?.metadata.annotations, note));
  const isSent = copies.size > 0 && [...copies.values()].every(({ suspended }) => !suspended);
  const isKept = clustersKeeping(binding?.status?.job) !== undefined;
  return (
    !isNoted &&
    !isKept &&
    isSent &&
    !binding?.status?.waiting &&
    binding !== undefined &&
    originOf(binding) !== 'released'
  );
}

async function notesOnPolicy({ api }: Sandbox, policy: ObjectReference): Promise<Note[]> {
  const { findings, templates } = await explainPolicy(api, policy);
  // A template's problem is reported on that template.
  const isOwn = ({ reason, state }: (typeof findings)[number]) =>
    !templates.some((one) => one.state === state && one.reason === reason);
  return findings
    .filter((finding) => ['Blocked', 'NotPropagated'].includes(finding.state) && isOwn(finding))
    .map(({ message }) => ({ subject: policy, message }));
}

/** `earlier` is what the policies among the objects affected before they were applied. */
export async function findingsFor(
  sandbox: Sandbox,
  applied: readonly KubeObject[],
  earlier: readonly ObjectReference[],
  fleet: FleetState,
): Promise<Findings> {
  const { api } = sandbox;
  const [notes, affected]: [Note[], ObjectReference[][]] = [[], [[...earlier]]];
  for (const object of applied.map(deliveredFor)) {
    affected.push(isPolicy(object) ? (await affectedBy(api, object)).workloads : [object]);
    if (isPolicy(object)) notes.push(...(await notesOnPolicy(sandbox, object)));
  }
  const named = new Map(affected.flat().map((workload) => [identityOf(workload), workload]));
  const states = new Map([...fleet.values()].map((one) => [identityOf(one.workload), one]));
  const problems: Findings['problems'] = new Map();
  for (const [identity, workload] of named) {
    const current = states.get(identity);
    if (current && isDeliveredNormally(sandbox.findTemplate(identity), current)) continue;
    const { namespace, name } = workload;
    const explanation = await api
      .ask('explain', { kind: groupKindOf(workload), namespace, name })
      .catch(ignoring('BadRequest'));
    for (const { state, reason, message } of explanation?.findings ?? []) {
      // A binding, if there is one, reports that itself.
      const isProblem = PROBLEM_REASONS.includes(reason) || (reason === 'RenderFailed' && !current?.binding);
      if (isProblem) problems.set(identity, { workload, problem: { reason, message } });
      else if (reason === 'Excluded' && isUsableUnpropagated(workload)) continue;
      else if (state === 'NotPropagated' || [...WAITING_REASONS, ...STAYING_REASONS].includes(reason)) {
        notes.push({ subject: workload, message });
      }
    }
  }
  return { named: new Set(named.keys()), problems, notes: formatNotes(notes) };
}
