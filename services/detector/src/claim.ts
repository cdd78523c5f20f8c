// The transactions that claim and release a template. Each changes template and binding together or not at all.
import {
  type Binding,
  bindingKindOf,
  claimantOf,
  controllerReference,
  hashedName,
  identify,
  type Interpretation,
  isDivisible,
  isLegalName,
  isTerminating,
  jsonEqual,
  type Kind,
  type KubeObject,
  type ObjectName,
  own,
  type Placement,
  type Policy,
  policyIdOf,
  policyKindOf,
  referenceTo,
  type Snapshot,
  typeOf,
  unlessEmpty,
  withClaim,
  withMarks,
  withMetadata,
  withOrigin,
  withoutMarks,
} from '@flotilla/model';
import { type Operation, put, unchanged } from '@flotilla/store';
import { takeSnapshot } from './snapshots.ts';
import { contentOf } from './templates.ts';

/** On a template that a policy selects: why it, or its latest edit, goes nowhere. */
const FAULT = 'flotilla.dev/not-propagated';

export interface Claim {
  readonly kind: Kind;
  readonly template: KubeObject;
  readonly policy: Policy;
  readonly demand: ReturnType<Interpretation['InterpretReplica']>;
  /** The value of the policy's PriorityClass. */
  readonly priority?: number;
  readonly bindingName: ObjectName;
  readonly binding: Binding | undefined;
  readonly snapshot: Snapshot | undefined;
}

/** Karmada's name where it is legal and free. It folds case and leaves out the group, so two objects can want the same. */
export function newBindingName(template: KubeObject, isTaken: (name: ObjectName) => boolean): ObjectName {
  const { namespace } = template.metadata;
  const usual = `${template.metadata.name}-${template.kind}`.toLowerCase().replaceAll(':', '.');
  const isUsable = isLegalName(usual) && !isTaken({ namespace, name: usual });
  return { namespace, name: isUsable ? usual : hashedName(usual, identify(template)) };
}

/** A template that lacks the label is in no group. Groups are per namespace, so a cluster-scoped one is in none. */
function affinityGroupsOf(
  { metadata }: KubeObject,
  { workloadAffinity }: Placement,
): Binding['spec']['workloadAffinityGroups'] {
  const groupBy = (rule?: { groupByLabelKey: string }) => {
    const value = rule && metadata.namespace ? own(metadata.labels, rule.groupByLabelKey) : undefined;
    return rule && value !== undefined ? `${rule.groupByLabelKey}=${value}` : undefined;
  };
  const [affinityGroup, antiAffinityGroup] = [
    groupBy(workloadAffinity?.affinity),
    groupBy(workloadAffinity?.antiAffinity),
  ];
  return (affinityGroup ?? antiAffinityGroup) ? { affinityGroup, antiAffinityGroup } : undefined;
}

function specFor({ policy, demand, priority, binding, snapshot }: Claim, template: KubeObject): Binding['spec'] {
  const {
    placement = {},
    schedulerName,
    conflictResolution,
    preserveResourcesOnDeletion,
    propagateDeps,
    failover,
  } = policy.spec;
  const { uid, resourceVersion } = template.metadata;
  const isSameContent = binding && jsonEqual(snapshot?.template, contentOf(template));
  return {
    ...binding?.spec,
    // The version moves only with the content, or every write of the template's status would rewrite the binding.
    resource: {
      ...referenceTo(template),
      uid,
      resourceVersion: isSameContent ? binding.spec.resource.resourceVersion : resourceVersion,
    },
    replicas: demand.replicas || undefined,
    // Scaled to zero with no requirements, it would pass for an object that has no replicas, and go to every cluster.
    replicaRequirements:
      demand.requirements ?? (demand.replicas === 0 && binding && isDivisible(binding) ? {} : undefined),
    placement,
    schedulePriority: priority === undefined ? undefined : { priority },
    workloadAffinityGroups: affinityGroupsOf(template, placement),
    schedulerName,
    conflictResolution,
    preserveResourcesOnDeletion,
    propagateDeps,
    failover,
    suspension: unlessEmpty({
      ...policy.spec.suspension,
      ...(binding?.spec.suspension?.scheduling && { scheduling: true }),
    }),
  };
}

/** Holds only while the policy is as it was read, so a policy that has since been edited or deleted claims nothing. */
export function claim(state: Claim): Operation[] {
  const { kind, template, policy, bindingName, binding, snapshot } = state;
  const bindingKind = bindingKindOf(bindingName);
  const marked = withClaim(withoutMarks(template, [FAULT]), policy);
  const draft: Binding = { ...typeOf(bindingKind), metadata: bindingName, ...binding, spec: specFor(state, marked) };
  // A template that is being deleted may have just orphaned its binding.
  const owned = isTerminating(template)
    ? draft
    : withMetadata(draft, { ownerReferences: [controllerReference(template)] });
  return [
    unchanged(policyKindOf(policy.metadata), policy),
    put(kind, template, marked),
    put(bindingKind, binding, withOrigin(withClaim(owned, policy), 'policy')),
    takeSnapshot(bindingName, snapshot, marked),
  ];
}

export const isMarked = (template: KubeObject): boolean =>
  claimantOf(template) !== undefined || own(template.metadata.annotations, FAULT) !== undefined;

/** Says on the template why the policy cannot have it as it is. What is already delivered stays. */
export function refuse(
  { kind, template, policy, binding }: Pick<Claim, 'kind' | 'template' | 'policy' | 'binding'>,
  why: string,
): Operation[] {
  const isHolder = binding !== undefined && claimantOf(binding) === policyIdOf(policy);
  const noted = withMarks(withClaim(template, isHolder ? policy : undefined), { annotations: { [FAULT]: why } });
  return [put(kind, template, noted), ...release(undefined, isHolder ? undefined : binding)];
}

/** Takes the marks off and leaves the copies running. It fails, and wipes nothing, if a new claim has come first. */
export const release = (
  found: { kind: Kind; object: KubeObject } | undefined,
  binding: Binding | undefined,
): Operation[] => [
  ...(found ? [put(found.kind, found.object, withClaim(withoutMarks(found.object, [FAULT]), undefined))] : []),
  ...(binding
    ? [put(bindingKindOf(binding.metadata), binding, withOrigin(withClaim(binding, undefined), 'released'))]
    : []),
];
