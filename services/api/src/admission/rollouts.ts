// Who may approve a stage, and who may change the policy that asks for that.
import { actionOn, type Authorizer, type Caller } from '@flotilla/auth';
import { jsonEqual } from '@flotilla/base/json';
import { bindingKindOf, stagedBy } from '@flotilla/kinds/binding';
import { type Approval, APPROVAL_KINDS } from '@flotilla/kinds/rollout-approval';
import { namespaceOfJob, ROLLOUT_KINDS, rolloutKindOf, type RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import { controllerReference, groupKindOf, type KubeObject, type ObjectType, withMetadata } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { invalid, type Kind } from '@flotilla/kube/kind';
import type { Ports } from '@flotilla/runtime';

const isOneOf = (kinds: readonly ObjectType[], type: ObjectType) =>
  kinds.some((one) => groupKindOf(one) === groupKindOf(type));

export function admitRollouts({ objects }: Ports<'objects'>, authorizer: Authorizer) {
  function checkMayApprove(policy: RolloutPolicy | undefined, caller: Caller): void {
    if (!policy?.spec.restrictApproval) return;
    authorizer.check(caller, actionOn('approve', rolloutKindOf(policy.metadata), policy.metadata));
  }

  function checkPolicy(draft: RolloutPolicy, stored: RolloutPolicy | undefined, caller: Caller): void {
    const changes = (read: (policy: RolloutPolicy) => unknown) => !stored || !jsonEqual(read(draft), read(stored));
    // An owner that does not exist would have it collected.
    if (changes(({ spec, metadata }) => [spec, metadata.ownerReferences])) {
      for (const policy of [stored, draft]) checkMayApprove(policy, caller);
    }
    const jobsOf = ({ spec }: RolloutPolicy) => spec.stages.flatMap(({ job }) => job ?? []);
    for (const job of changes(jobsOf) ? jobsOf(draft) : []) {
      authorizer.check(caller, actionOn('create', builtIn.Job, { namespace: namespaceOfJob(draft.metadata, job) }));
    }
  }

  /** It must be of the revision that is now on its way, so that nothing is approved unseen. */
  async function signed(kind: Kind, approval: Approval, caller: Caller): Promise<Approval> {
    const { metadata, spec } = approval;
    const refuse = (field: string, message: string) => invalid(kind, metadata.name, [{ field, message }]);
    if (!spec.release === !spec.binding) return approval;
    const name = { namespace: metadata.namespace, name: spec.release ?? spec.binding ?? '' };
    const subject = await (spec.release
      ? objects.get(rolloutKindOf(name), name)
      : objects.get(bindingKindOf(name), name));
    const rollout = subject?.status?.rollout;
    if (!subject || !rollout) throw refuse(spec.release ? 'spec.release' : 'spec.binding', 'has no rollout');
    if (spec.binding && rollout.together) {
      throw refuse('spec.binding', `is part of release ${rollout.policy}: approve that`);
    }

    const policy = stagedBy(name, rollout);
    checkMayApprove(await objects.get(rolloutKindOf(policy), policy), caller);
    if (spec.revision !== rollout.revision) {
      throw refuse('spec.revision', `the present revision is ${rollout.revision}`);
    }
    if (!rollout.stages?.some((one) => one.name === spec.stage && one.awaitsApproval)) {
      throw refuse('spec.stage', 'does not need approval');
    }
    const owned = withMetadata(approval, { ownerReferences: [controllerReference(subject)] });
    return { ...owned, spec: { ...spec, approvedBy: caller.name } };
  }

  return {
    async write(kind: Kind, draft: KubeObject, stored: KubeObject | undefined, caller: Caller): Promise<KubeObject> {
      if (isOneOf(ROLLOUT_KINDS, kind)) {
        checkPolicy(draft as RolloutPolicy, stored as RolloutPolicy | undefined, caller);
      }
      return isOneOf(APPROVAL_KINDS, kind) ? signed(kind, draft as Approval, caller) : draft;
    },
    delete(object: KubeObject, caller: Caller): void {
      if (isOneOf(ROLLOUT_KINDS, object)) checkMayApprove(object as RolloutPolicy, caller);
    },
  };
}
