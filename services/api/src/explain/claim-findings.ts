// From the template to its binding.
import { jsonEqual, own } from '@flotilla/base/json';
import { type Binding, originOf } from '@flotilla/kinds/binding';
import type { Policy } from '@flotilla/kinds/propagation-policy';
import { AWAITING_EDIT, contentOf, NOT_PROPAGATED } from '@flotilla/kinds/template';
import { isTerminating, type ObjectReference } from '@flotilla/kube';
import { blocked, code, type Finding, notPropagated, progressing } from './explanation.ts';
import type { Facts } from './facts.ts';
import { nameOf } from './words.ts';

/** Something is a service's to do next. That is a fault only if the service is not running. */
export const awaiting = (service: string, what: string, { servicesDown }: Facts): Finding =>
  servicesDown.includes(service)
    ? blocked(
        'ServiceDown',
        `The ${service} service has to ${what}, and it is not running.`,
        `Start it: ${code(`flotilla serve ${service}`)}.`,
      )
    : progressing('InProgress', `The ${service} service is about to ${what}.`);

function unselected({ policies, workload, binding, asNamespace }: Facts): Finding {
  const [closest] = policies;
  const selector = `{apiVersion: ${workload.apiVersion}, kind: ${workload.kind}, name: ${workload.name}}`;
  const policyKind = workload.namespace
    ? `PropagationPolicy in namespace ${workload.namespace}`
    : 'ClusterPropagationPolicy';
  const anew = `a ${policyKind} with the resourceSelector ${code(selector)}`;
  const nearly = closest ? ` ${nameOf(closest.policy)} comes closest, but ${closest.message}.` : '';
  const advice = closest ? `Correct that policy or the object, or create ${anew}.` : `Create ${anew}.`;
  if (binding) {
    return notPropagated(
      'Released',
      `No policy selects it any more, so its copies stay as they were and get no edits.${nearly}`,
      advice,
    );
  }
  if (asNamespace?.whyNotEverywhere) {
    const message = `It is not sent to every cluster, as other namespaces are: ${asNamespace.whyNotEverywhere}.`;
    return notPropagated(
      'Excluded',
      message + nearly,
      workload.name === 'default' ? undefined : `Remove the label, or create ${anew}.`,
    );
  }
  return notPropagated(closest?.reason ?? 'NoPolicy', `No policy selects it.${nearly}`, advice);
}

/** The part of a policy that its bindings get as it is, and that decides what is sent where. */
const termsIn = ({ spec: { placement = {}, suspension, propagateDeps, conflictResolution } }: Binding | Policy) => [
  placement,
  suspension?.dispatching,
  suspension?.dispatchingOnClusters,
  propagateDeps,
  conflictResolution,
];

export function claimFindings(facts: Facts): Finding[] {
  const { workload, template, namesakes, match, binding, delivered } = facts;
  if (!template) {
    const advice =
      namesakes.length > 0
        ? `There is ${namesakes.map(nameOf).join(', and ')}.`
        : 'Check the namespace, and that kubectl points at the control plane and not at a member.';
    return [notPropagated('NotFound', `There is no ${nameOf(workload)} on the control plane.`, advice)];
  }
  if (isTerminating(template)) {
    return [
      progressing(
        'Deleting',
        `It is being deleted, and waits for ${template.metadata.finalizers?.join(', ') ?? 'nothing'}.`,
      ),
    ];
  }
  const origin = binding && originOf(binding);
  const isCurrent = jsonEqual(delivered, contentOf(template));
  const followsItsTemplate = origin === 'submitted' || (binding?.spec.requiredBy && !match?.policy);
  if (followsItsTemplate && delivered) return isCurrent ? [] : [awaiting('detector', 'take in its latest edit', facts)];
  if (match?.obstacle) {
    return [
      notPropagated(
        'Excluded',
        `No policy may have it: ${match.obstacle}.`,
        'Flotilla never propagates this as it is. Move or relabel it.',
      ),
    ];
  }
  if (!match) return origin === 'policy' && isCurrent ? [] : [awaiting('detector', 'match it with a policy', facts)];
  if (!match.policy) return [unselected(facts)];

  const policy = nameOf(match.policy as ObjectReference);
  const fault = own(template.metadata.annotations, NOT_PROPAGATED);
  if (fault) {
    const [reason, advice] = /^Interpret/.test(fault)
      ? ['InterpreterFailed', "Mend the kind's rule. `flotilla interpret` tries it on a file."]
      : ['PolicyNotReady', 'Create what the policy names, or take it out of the policy.'];
    return [blocked(reason, `${policy} selects it, but cannot apply: ${fault}.`, advice)];
  }
  if (own(template.metadata.annotations, AWAITING_EDIT)) {
    const message = `${policy} is Lazy, and takes effect at the next edit of the object.`;
    return [
      blocked(
        'LazyPolicy',
        message,
        "Edit the object, if only an annotation, or remove the policy's activationPreference.",
      ),
    ];
  }
  const { holder } = facts;
  const isApplied =
    isCurrent && origin === 'policy' && binding && holder && jsonEqual(termsIn(binding), termsIn(holder));
  return isApplied ? [] : [awaiting('detector', `apply ${policy} to it`, facts)];
}
