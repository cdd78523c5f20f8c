// Approvals, windows and stages' Jobs: what they say of a revision, and the objects that they need or leave behind.
import { digestOf } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { type Binding, ResourceBinding, Steering } from '@flotilla/kinds/binding';
import { closedUntil } from '@flotilla/kinds/maintenance-window';
import { approvalKindOf } from '@flotilla/kinds/rollout-approval';
import { jobFrom, namespaceOfJob, type RolloutPolicy, type Stage, STAGE_JOB } from '@flotilla/kinds/rollout-policy';
import {
  controllerReference,
  identityOf,
  isTerminating,
  keyOf,
  type KubeObject,
  referenceTo,
  uidOf,
  withMarks,
  withMetadata,
} from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { create, type Operation, remove } from '@flotilla/store';
import type { Caches } from '../caches.ts';
import type { Advance } from './progress.ts';
import { RUN_FOR, type Scope } from './run-marks.ts';
import type { Gates } from './stages.ts';

/** One revision on its way. Its subject is the release's policy, or the binding. */
interface Attempt {
  readonly scope: Scope;
  readonly subject: KubeObject;
  readonly policy: RolloutPolicy;
  readonly revision: number;
}

/** A Job's name is the value of a label on its pods, and so has 63 characters at most. */
const [MAX_STEM_LENGTH, SUFFIX_LENGTH] = [48, 8];

/** A `resume` runs it again. */
function runNameOf({ subject, revision }: Attempt, { name, job }: Stage): string {
  const suffix = digestOf([uidOf(subject), revision, name, job, own(subject.metadata.annotations, Steering.resumed)]);
  const stem = `${subject.metadata.name}-${name}`.slice(0, MAX_STEM_LENGTH).replace(/\.$/, '');
  return `${stem}-${suffix.slice(0, SUFFIX_LENGTH)}`;
}

function approversOf({ subject, policy, revision }: Attempt, caches: Caches): Gates['approvers'] {
  const annotated = policy.spec.restrictApproval ? '' : (own(subject.metadata.annotations, Steering.approved) ?? '');
  const approvals = caches.approvalsByOwner.get(uidOf(subject)).filter(({ spec }) => spec.revision === revision);
  return new Map(
    policy.spec.stages.flatMap(({ name }) => {
      const approval = approvals.find(({ spec }) => spec.stage === name);
      return approval || annotated.split(',').includes(`${revision}/${name}`)
        ? [[name, approval?.spec.approvedBy]]
        : [];
    }),
  );
}

export function gatesOf(attempt: Attempt, caches: Caches, now: number): Gates {
  return {
    approvers: approversOf(attempt, caches),
    runOf(stage) {
      if (!stage.job) return undefined;
      const [name, namespace] = [runNameOf(attempt, stage), namespaceOfJob(attempt.policy.metadata, stage.job)];
      const binding = caches.bindings.get(keyOf({ namespace, name }));
      return { name, startedAt: binding?.metadata.creationTimestamp, outcome: binding?.status?.job?.outcome };
    },
    closedUntil(cluster, { windows }) {
      const times = [closedUntil(windows, now), caches.closedUntil(cluster, now)].filter((one) => one !== undefined);
      return times.length > 0 ? Math.max(...times) : undefined;
    },
  };
}

/** With a submitted binding, in the same commit, so that no propagation policy sends it elsewhere. */
function startRun(attempt: Attempt, { testing }: Advance, caches: Caches): Operation[] {
  if (!testing?.stage.job) return [];
  const [{ scope, subject, policy }, name] = [attempt, runNameOf(attempt, testing.stage)];
  const ownerReferences = [controllerReference(policy)];
  const job = withMetadata(jobFrom(policy.metadata, testing.stage.job, name), { ownerReferences });
  const { namespace } = job.metadata;
  if (caches.bindings.get(keyOf({ namespace, name }))) return [];
  const binding: Binding = {
    ...typeOf(ResourceBinding),
    metadata: { namespace, name, ownerReferences, annotations: { [RUN_FOR[scope]]: keyOf(subject.metadata) } },
    spec: { resource: referenceTo(job), clusters: testing.members.map((one) => ({ name: one.name })) },
  };
  const isMade = caches.templates.has(identityOf(binding.spec.resource));
  const labelled = withMarks(job, { labels: { [STAGE_JOB]: testing.stage.name } });
  return [...(isMade ? [] : [create(builtIn.Job, labelled)]), create(ResourceBinding, binding)];
}

function removeRuns(runs: readonly Binding[], caches: Caches): Operation[] {
  return runs
    .filter((binding) => !isTerminating(binding))
    .flatMap((binding) => {
      const job = caches.templates.find(identityOf(binding.spec.resource));
      const isOurs = job && own(job.object.metadata.labels, STAGE_JOB) !== undefined;
      return [remove(ResourceBinding, binding), ...(isOurs ? [remove(job.kind, job.object)] : [])];
    });
}

const removeApprovals = (subject: KubeObject | undefined, caches: Caches, keptRevision?: number): Operation[] =>
  (subject ? caches.approvalsByOwner.get(uidOf(subject)) : [])
    .filter((one) => one.spec.revision !== keptRevision && !isTerminating(one))
    .map((one) => remove(approvalKindOf(one.metadata), one));

/** A Job that has failed stays until the next rollout, for its logs. */
export function gateEffects(attempt: Attempt, advanced: Advance, caches: Caches): Operation[] {
  const { scope, subject, policy, revision } = attempt;
  const isOver = advanced.progress.stages === undefined;
  const names = policy.spec.stages.map((stage) => runNameOf(attempt, stage));
  const isSpent = ({ metadata, status }: Binding) =>
    isOver ? status?.job?.outcome !== 'Failed' : !names.includes(metadata.name);
  return [
    ...startRun(attempt, advanced, caches),
    ...removeRuns(caches.runsBy[scope].get(keyOf(subject.metadata)).filter(isSpent), caches),
    ...removeApprovals(subject, caches, revision),
  ];
}

/** For what is not staged, or no longer there. */
export const removeGates = (
  scope: Scope,
  key: string,
  subject: KubeObject | undefined,
  caches: Caches,
): Operation[] => [...removeRuns(caches.runsBy[scope].get(key), caches), ...removeApprovals(subject, caches)];
