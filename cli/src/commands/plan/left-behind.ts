// What the files ask for that would not come about, in the words of `explain`.
import { ignoring } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { originOf } from '@flotilla/kinds/binding';
import { AWAITING_EDIT, NOT_PROPAGATED } from '@flotilla/kinds/template';
import { groupKindOf, identityOf, type KubeObject, type ObjectReference, referenceTo } from '@flotilla/kube';
import { affectedBy, explainPolicy, isPolicy } from '../../client/policies.ts';
import type { Sandbox } from '../../server/sandbox/index.ts';
import { withNamespace } from '../../terminal/output.ts';
import { mayStay } from '../apply/awaited.ts';
import type { Problem } from './outcome.ts';
import type { Picture, Placed } from './picture.ts';

const MOST_NAMED = 3;
const REFUSALS = ['PolicyNotReady', 'InterpreterFailed', 'DeliveredByAnother'];
const HOLD_UPS = ['LazyPolicy', 'DispatchingSuspended', 'SchedulingSuspended', 'OtherScheduler'];

interface Remark {
  readonly subject: ObjectReference;
  readonly message: string;
}

interface LeftBehind {
  /** By identity: the objects in the files, and what the policies among them affect. */
  readonly named: Set<string>;
  readonly refusals: Map<string, { workload: ObjectReference; problem: Problem }>;
  readonly notes: string[];
}

/** One note for all of which the same is to be said. */
function notesOf(remarks: readonly Remark[]): string[] {
  const subjects = new Map<string, string[]>();
  for (const { subject, message } of remarks) {
    if (!subjects.has(message)) subjects.set(message, []);
    subjects.get(message)?.push(withNamespace(subject));
  }
  return [...subjects].map(([message, names]) => {
    const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
    return `${names.slice(0, MOST_NAMED).join(', ')}${more}: ${message}`;
  });
}

/** Saves asking about each of the thousands that a wide policy may hold. */
function isPlainlyDelivered(template: KubeObject | undefined, { binding, copies }: Placed): boolean {
  const isNoted = [NOT_PROPAGATED, AWAITING_EDIT].some((note) => own(template?.metadata.annotations, note));
  const isSent = copies.size > 0 && [...copies.values()].every(({ frozen }) => !frozen);
  return !isNoted && isSent && binding !== undefined && originOf(binding) !== 'released';
}

async function remarksOnPolicy({ api }: Sandbox, policy: ObjectReference): Promise<Remark[]> {
  const { findings, templates } = await explainPolicy(api, policy);
  // The trouble of a template is told of that template.
  const isOwn = ({ reason, state }: (typeof findings)[number]) =>
    !templates.some((one) => one.state === state && one.reason === reason);
  return findings
    .filter((finding) => ['Blocked', 'NotPropagated'].includes(finding.state) && isOwn(finding))
    .map(({ message }) => ({ subject: policy, message }));
}

/** `earlier` is what the policies among the objects affected before they were applied. */
export async function leftBehind(
  sandbox: Sandbox,
  applied: readonly KubeObject[],
  earlier: readonly ObjectReference[],
  picture: Picture,
): Promise<LeftBehind> {
  const { api } = sandbox;
  const [remarks, concerned]: [Remark[], ObjectReference[][]] = [[], [[...earlier]]];
  for (const object of applied.map(referenceTo)) {
    concerned.push(isPolicy(object) ? (await affectedBy(api, object)).workloads : [object]);
    if (isPolicy(object)) remarks.push(...(await remarksOnPolicy(sandbox, object)));
  }
  const named = new Map(concerned.flat().map((workload) => [identityOf(workload), workload]));
  const placed = new Map([...picture.values()].map((one) => [identityOf(one.workload), one]));
  const refusals: LeftBehind['refusals'] = new Map();
  for (const [identity, workload] of named) {
    const place = placed.get(identity);
    if (place && isPlainlyDelivered(sandbox.findTemplate(identity), place)) continue;
    const { namespace, name } = workload;
    const explanation = await api
      .ask('explain', { kind: groupKindOf(workload), namespace, name })
      .catch(ignoring('BadRequest'));
    for (const { state, reason, message } of explanation?.findings ?? []) {
      // With a binding, that is in the picture.
      const isRefusal = REFUSALS.includes(reason) || (reason === 'RenderFailed' && !place?.binding);
      if (isRefusal) refusals.set(identity, { workload, problem: { reason, message } });
      else if (reason === 'Excluded' && mayStay(workload)) continue;
      else if (state === 'NotPropagated' || HOLD_UPS.includes(reason)) remarks.push({ subject: workload, message });
    }
  }
  return { named: new Set(named.keys()), refusals, notes: notesOf(remarks) };
}
