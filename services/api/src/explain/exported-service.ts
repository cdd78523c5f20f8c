// The explanation of a ServiceExport or a ServiceImport: why an importer may not reach the service.
import { assessWorkload, diagnoseImport, type Fleet, lackingKind, type ServiceFinding } from '@flotilla/assess';
import { actionOn } from '@flotilla/auth';
import { destinationsOf } from '@flotilla/kinds/binding';
import { isExportOrImport, ServiceExport } from '@flotilla/kinds/service-export';
import { derivedNameOf, deriveService, faultOfName, ServiceImport } from '@flotilla/kinds/service-import';
import { conditionOf, identityOf, type KubeObject, type ObjectReference, referenceTo } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { collectionOf, type Kind, typeOf } from '@flotilla/kube/kind';
import type { QueryContext } from '../admin/context.ts';
import type { ServiceExplanation } from './explanation.ts';
import { describeExportedSlices } from './exported-slices.ts';
import { bindingOf, inputsOf } from './inputs.ts';
import { blocked, healthy } from './findings.ts';
import { concluded, networkDown, orWell, reachable } from './reachability.ts';
import { listed, typed, withFullStop } from './text/phrases.ts';
import { findingOf } from './text/reasons.ts';

const MAX_UNDELIVERED = 5;

const ADVICE = {
  InvalidName: 'Give the Service, its export and its import a name of at most 55 characters, with no dots.',
  InvalidSpec: 'Correct the import. Until then the derived Service stays as it was.',
  ServiceConflict: 'Delete that Service, and the import makes its own.',
};

type Slices = ReturnType<typeof describeExportedSlices>;

/** What keeps one of the objects from its clusters. */
function deliveryFindings(workload: ObjectReference, fleet: Fleet, context: QueryContext): ServiceFinding[] {
  return assessWorkload(inputsOf(workload, bindingOf(workload, context), fleet, context))
    .reasons.filter(({ state }) => state !== 'Healthy')
    .map((reason) => findingOf(reason, workload))
    .map((finding) => ({ ...finding, message: `${workload.kind} ${workload.name}: ${finding.message}` }));
}

/** The scheduler passes over a cluster that lacks the CRD, and calls that no fault while another has it. */
function placementFindings(kind: Kind, template: KubeObject, fleet: Fleet, context: QueryContext): ServiceFinding[] {
  const binding = bindingOf(referenceTo(template), context);
  const placement = binding?.spec.placement;
  const lacking = placement ? lackingKind(template, placement, context.clusters.values()) : [];
  const undelivered = deliveryFindings(referenceTo(template), fleet, context);
  if (!binding || lacking.length === 0) return undelivered;
  const isNowhere = destinationsOf(binding).length === 0;
  const missing: ServiceFinding = {
    state: isNowhere ? 'Blocked' : 'Unhealthy',
    reason: 'MissingDefinition',
    message: `The ${kind.kind} cannot go to ${listed(lacking)}, for lack of its CRD there.`,
    advice: `Send it with a ClusterPropagationPolicy that names the CustomResourceDefinition ${typed(collectionOf(kind))}.`,
  };
  return isNowhere ? [missing] : [missing, ...undelivered];
}

function* exporterFindings(name: string, serviceExport: ServiceExport | undefined, { providers }: Slices) {
  if (!serviceExport && providers.length === 0) {
    const advice = `Create a ServiceExport ${name}, and propagate it to the clusters that have the Service.`;
    yield blocked('NoExport', 'No cluster exports it.', advice);
  }
  const { reason = '', message = '' } = (serviceExport && conditionOf(serviceExport, 'Ready')) ?? {};
  const empty = providers.filter(({ slices }) => slices.length === 0).map(({ cluster }) => cluster.metadata.name);
  if (['CollectionFailed', 'SliceConflict'].includes(reason)) yield blocked(reason, withFullStop(message));
  else if (empty.length > 0) {
    yield {
      state: empty.length === providers.length ? 'Blocked' : 'Unhealthy',
      reason: 'NoService',
      message: `It is exported from ${listed(empty)}, but no slices of a Service ${name} have come from there.`,
      advice: 'The Service needs a policy of its own, and a selector.',
    } as const;
  }
}

export function explainExportAndImport(template: KubeObject, fleet: Fleet, context: QueryContext): ServiceExplanation {
  const { namespace, name } = template.metadata;
  const find = (kind: Kind, which = { namespace, name }) =>
    context.allObjects.find(identityOf({ ...typeOf(kind), ...which }))?.object;
  const [serviceExport, serviceImport] = [find(ServiceExport), find(ServiceImport)];
  const slices = describeExportedSlices({ namespace, name }, context);
  const explained = (findings: readonly ServiceFinding[]) => concluded(template, findings, slices.clusters);

  if (fleet.servicesDown.includes('network')) {
    const message = 'The network service is not running, so no Service is derived and no endpoints are shared.';
    return explained([networkDown(message)]);
  }
  const nameFault = faultOfName(template.metadata);
  if (nameFault) return explained([blocked('InvalidName', withFullStop(nameFault), ADVICE.InvalidName)]);

  const stored = find(builtIn.Service, { namespace, name: derivedNameOf(template.metadata).name });
  const { service, fault } = serviceImport ? deriveService(serviceImport, stored) : {};
  const dependencies =
    slices.consumers.length > 0 ? [...(service && stored ? [referenceTo(stored)] : []), ...slices.imported] : [];
  const hasSlices = slices.providers.some((one) => one.slices.length > 0);
  const findings = [
    ...(fault
      ? [blocked(fault.reason, `No Service is derived: ${withFullStop(fault.message)}`, ADVICE[fault.reason])]
      : []),
    ...(serviceExport ? placementFindings(ServiceExport, serviceExport, fleet, context) : []),
    ...(serviceImport ? placementFindings(ServiceImport, serviceImport, fleet, context) : []),
    ...exporterFindings(name, serviceExport, slices),
    ...dependencies.flatMap((one) => deliveryFindings(one, fleet, context)).slice(0, MAX_UNDELIVERED),
    ...(hasSlices ? diagnoseImport({ ...slices, service: service ?? { ...template, spec: undefined } }) : []),
  ];
  const well = serviceImport
    ? reachable(
        `Every importer has the Service ${derivedNameOf(template.metadata).name}, and the exporters' endpoints.`,
      )
    : healthy(
        'NoImport',
        'It is exported, and nothing imports it.',
        `Create a ServiceImport ${name}, and propagate it to the clusters that are to call it.`,
      );
  return explained(orWell(findings, well));
}

/** Nothing for a template of another kind, or for a caller who may not read slices. */
export function explainExportedService(template: KubeObject, fleet: Fleet, context: QueryContext) {
  const slices = actionOn('list', builtIn.EndpointSlice, { namespace: template.metadata.namespace });
  return isExportOrImport(template) && context.allows(slices)
    ? explainExportAndImport(template, fleet, context)
    : undefined;
}
