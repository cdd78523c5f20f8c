// The words for what keeps a template from its binding.
import type { PolicyNearMiss } from '@flotilla/assess';
import type { NotPropagatedReason } from '@flotilla/kinds/template';
import type { ObjectReference } from '@flotilla/kube';
import { describeNearMiss } from './near-miss.ts';
import { nameOf, typed } from './phrases.ts';
import type { ReasonWith, Wording, Words } from './wording.ts';

interface Unselected {
  readonly nearMiss?: PolicyNearMiss;
}

const closest = ({ nearMiss }: Unselected) =>
  nearMiss ? ` ${nameOf(nearMiss.policy)} comes closest, but ${describeNearMiss(nearMiss)}.` : '';

function newPolicyFor({ apiVersion, kind, namespace, name }: ObjectReference): string {
  const policy = namespace ? `PropagationPolicy in namespace ${namespace}` : 'ClusterPropagationPolicy';
  return `a ${policy} with the resourceSelector ${typed(`{apiVersion: ${apiVersion}, kind: ${kind}, name: ${name}}`)}`;
}

const howToSelect = ({ nearMiss }: Unselected, workload: ObjectReference) =>
  `${nearMiss ? 'Correct that policy or the object, or create' : 'Create'} ${newPolicyFor(workload)}.`;

const unselected = (reason: Unselected, workload: ObjectReference): Words => ({
  summary: 'no policy holds it',
  message: `No policy selects it.${closest(reason)}`,
  advice: howToSelect(reason, workload),
});

const cannotApply =
  (advice: string) =>
  ({ policy, message }: ReasonWith<NotPropagatedReason>): Words => ({
    summary: message,
    message: `${nameOf(policy)} selects it, but cannot apply: ${message}.`,
    advice,
  });

export const CLAIM_WORDING = {
  NotFound: ({ namesakes }, workload) => ({
    summary: `${nameOf(workload)} does not exist here, or may not be propagated`,
    message: `There is no ${nameOf(workload)} on the control plane.`,
    advice:
      namesakes.length > 0
        ? `There is ${namesakes.map(nameOf).join(', and ')}.`
        : 'Check the namespace, and that kubectl points at the control plane and not at a member.',
  }),
  Deleting: ({ finalizers }) => ({
    summary: 'it is being deleted',
    message: `It is being deleted, and waits for ${finalizers.join(', ') || 'nothing'}.`,
  }),
  Excluded: (reason, workload) =>
    reason.from === 'Policies'
      ? {
          summary: reason.why,
          message: `No policy may have it: ${reason.why}.`,
          advice: 'Flotilla never propagates this as it is. Move or relabel it.',
        }
      : {
          summary: reason.why,
          message: `It is not sent to every cluster, as other namespaces are: ${reason.why}.${closest(reason)}`,
          advice: workload.name === 'default' ? undefined : `Remove the label, or create ${newPolicyFor(workload)}.`,
        },
  Released: (reason, workload) => ({
    summary: 'no policy selects it any more',
    message: `No policy selects it any more, so its copies stay as they were and get no edits.${closest(reason)}`,
    advice: howToSelect(reason, workload),
  }),
  NoPolicy: unselected,
  WrongKind: unselected,
  WrongApiVersion: unselected,
  WrongNamespace: unselected,
  WrongName: unselected,
  NotNamed: unselected,
  WrongLabels: unselected,
  PolicyNotReady: cannotApply('Create what the policy names, or take it out of the policy.'),
  InterpreterFailed: cannotApply("Fix the kind's rule. `flotilla interpret` tries it on a file."),
  LazyPolicy: ({ policy }) => ({
    summary: 'its policy takes effect at its next edit',
    message: `${nameOf(policy)} is Lazy, and takes effect at the next edit of the object.`,
    advice: "Edit the object, if only an annotation, or remove the policy's activationPreference.",
  }),
} satisfies Partial<Wording>;
