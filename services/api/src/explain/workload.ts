// The explanation of one workload: its assessment with every detail, put into words.
import { assessWorkload, type PolicyNearMiss, type WorkloadInputs } from '@flotilla/assess';
import { actionOn } from '@flotilla/auth';
import { unlessEmpty } from '@flotilla/base/json';
import { type Binding, bindingKindOf, originOf } from '@flotilla/kinds/binding';
import { policyKindOf } from '@flotilla/kinds/propagation-policy';
import { goesEverywhere } from '@flotilla/kinds/template';
import { identityOf, keyOf, type ObjectName, type ObjectReference } from '@flotilla/kube';
import { type Kind, typeOf } from '@flotilla/kube/kind';
import type { wire } from '@flotilla/rpc';
import type { QueryContext } from '../admin/context.ts';
import { labelsOfPods } from '../pods/selector.ts';
import { explainAutoscalers } from './autoscalers.ts';
import { describeClusters } from './clusters.ts';
import { dryRunOf, matchOf, namesakesOf, nearMissesOf, rejectionsIn } from './details.ts';
import { eventsAbout } from './events.ts';
import type { Explanation } from './explanation.ts';
import { explainExportedService } from './exported-service.ts';
import { bindingOf, dependenciesOf, fleetOf, inputsOf, servicesDown, subjectOf } from './inputs.ts';
import { memberReplicasFor } from './member-replicas.ts';
import { reachabilityFor } from './multi-cluster-service.ts';
import { appliedOverrides } from './override-changes.ts';
import { namespaceRenderFault, outdatedAmong, overridesFor } from './override-details.ts';
import { rolloutOf } from './rollout.ts';
import { missAsVerdict } from './templates.ts';
import { findingOf } from './text/reasons.ts';

const describeBinding = (binding: Binding): Explanation['binding'] => ({
  name: binding.metadata.name,
  origin: originOf(binding),
  replicas: binding.spec.replicas,
  requiredBy: binding.spec.requiredBy?.map(({ name }) => name) ?? [],
});

const describePolicies = (match: wire.MatchResponse | undefined, nearMisses: readonly PolicyNearMiss[]) => [
  ...(match?.verdicts ?? []).map(({ policy, chosen = false, code = '', reason = '' }) => ({
    policy: policy as ObjectReference,
    holds: chosen,
    reason: code,
    message: reason,
  })),
  ...nearMisses.map((miss) => ({ policy: miss.policy, ...missAsVerdict(miss) })),
];

/** What the other services say. Each part is empty if its service is down. */
async function askServices(workload: ObjectReference, context: QueryContext) {
  const [template, binding] = [context.allObjects.find(identityOf(workload))?.object, bindingOf(workload, context)];
  const [match, verdicts, down, replicasOf] = await Promise.all([
    template && matchOf(template, context),
    binding ? dryRunOf(binding, context) : [],
    servicesDown(context),
    context.liveReplicas(),
  ]);
  const hasAutoscaler = replicasOf('autoscaler').length > 0;
  // A service that has died keeps its lease for some seconds.
  return { match, verdicts, hasAutoscaler, down: template && !match ? [...down, 'detector' as const] : down };
}

/** The detector's answer replaces what a list can only infer. */
function withMatch(inputs: WorkloadInputs, match: wire.MatchResponse, { policies }: QueryContext): WorkloadInputs {
  const chosen = match.policy && (policies.get(keyOf(match.policy as ObjectReference)) ?? inputs.policy);
  const policy = inputs.multiClusterService ? inputs.policy : chosen;
  // It leaves the template of a submitted binding alone too, which is no fault.
  const isSubmitted = inputs.binding && originOf(inputs.binding) === 'submitted';
  return { ...inputs, policy, exclusion: isSubmitted ? undefined : match.obstacle };
}

export async function explainWorkload(kind: Kind, name: ObjectName, context: QueryContext): Promise<Explanation> {
  const workload = { ...typeOf(kind), ...name };
  context.require(actionOn('list', bindingKindOf(name), { namespace: name.namespace }));
  context.require(actionOn('list', policyKindOf(name), { namespace: name.namespace }));
  // A binding reveals as much of its template as an explanation does.
  if (!bindingOf(workload, context)) context.require(actionOn('get', kind, name));
  const { match, verdicts, down, hasAutoscaler } = await askServices(workload, context);

  // The rest is read in one turn of the event loop, so that its parts agree.
  const stored = inputsOf(workload, bindingOf(workload, context), fleetOf(down, context), context);
  const inputs = match ? withMatch(stored, match, context) : stored;
  const { template, policy, binding, snapshot, works } = inputs;
  const isEverywhere = template !== undefined && goesEverywhere(template, context.exclusions);
  const subject = template && subjectOf(template, context);
  const selectable = match?.obstacle ? undefined : subject;
  // No policy was meant for what needs none.
  const wantsPolicy = !isEverywhere || policy !== undefined;
  const nearMisses = selectable && wantsPolicy ? nearMissesOf(selectable, policy !== undefined, context) : [];
  const rendered = isEverywhere ? subject : subject && snapshot && { ...subject, template: snapshot };

  const assessment = assessWorkload({
    ...inputs,
    namesakes: template ? [] : namesakesOf(kind, name, context),
    nearMiss: nearMisses[0],
    rejections: rejectionsIn(verdicts),
    outdated: rendered && outdatedAmong(works, rendered, binding, context),
    dependencies: dependenciesOf(template, context),
    memberReplicas: memberReplicasFor(inputs, context, hasAutoscaler),
    namespaceRenderFault: isEverywhere && subject ? namespaceRenderFault(subject, works, context) : undefined,
  });
  const remedyActionsOn = (cluster: string) => context.clusters.get(cluster)?.status?.remedyActions;
  return {
    workload,
    state: assessment.state,
    findings: assessment.reasons.map((reason) => findingOf(reason, workload)),
    binding: binding && describeBinding(binding),
    policies: selectable && wantsPolicy ? describePolicies(match, nearMisses) : [],
    overrides: selectable ? overridesFor(selectable, works, context) : [],
    appliedOverrides: unlessEmpty(appliedOverrides(works, context.allows(actionOn('get', kind, name)), context.allows)),
    clusters: describeClusters(assessment, isEverywhere ? undefined : binding, verdicts, remedyActionsOn),
    hasPods: snapshot && labelsOfPods(snapshot) && true,
    rollout: binding && rolloutOf(binding, context),
    autoscalers: unlessEmpty(explainAutoscalers(workload, down.includes('autoscaler'), context)),
    reachability: inputs.multiClusterService
      ? reachabilityFor(inputs.multiClusterService, inputs.fleet, context)
      : template && explainExportedService(template, inputs.fleet, context),
    events: eventsAbout(inputs, context),
  };
}
