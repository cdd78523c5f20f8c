// From a committed transaction to the entries that it adds to timelines.
import { exactTimestamp, shortened } from '@flotilla/base';
import { type Binding, BINDING_KINDS } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { AUTOSCALER_KINDS } from '@flotilla/kinds/cron-federated-hpa';
import { targetOf } from '@flotilla/kinds/federated-hpa';
import { OVERRIDE_KINDS } from '@flotilla/kinds/override-policy';
import { POLICY_KINDS } from '@flotilla/kinds/propagation-policy';
import { WorkloadRebalancer } from '@flotilla/kinds/rebalancer';
import { type Approval, APPROVAL_KINDS } from '@flotilla/kinds/rollout-approval';
import { ROLLOUT_KINDS, type RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import type { TimelineEntry } from '@flotilla/kinds/timeline';
import { type KubeObject, type ObjectReference, referenceTo } from '@flotilla/kube';
import { isTemplateKind, type Kind } from '@flotilla/kube/kind';
import type { Author, Committed } from '@flotilla/store';
import { clusterRemarks } from './cluster.ts';
import { editRemarks, scaleRemarks } from './edits.ts';
import { placementRemarks } from './placement.ts';
import type { Remark } from './remark.ts';
import { approvalOf, progressRemarks, steeringRemarks } from './rollout.ts';

const MAX_TEXT_LENGTH = 400;
const MAX_REBALANCED = 200;
const POLICIES: readonly Kind[] = [...POLICY_KINDS, ...OVERRIDE_KINDS, ...ROLLOUT_KINDS];

const isOneOf = (kinds: readonly Kind[], kind: Kind) => kinds.includes(kind);
const plain = ({ apiVersion, kind, namespace, name }: ObjectReference) => ({ apiVersion, kind, namespace, name });

function* about(subject: ObjectReference, ...remarks: Iterable<Remark>[]): Iterable<Remark> {
  for (const some of remarks) for (const remark of some) yield { ...remark, subject: plain(subject) };
}

/** A release is told once, by its policy, and not by each of its bindings. */
function ofBinding(before: Binding | undefined, after: Binding | undefined, byUser: boolean): Iterable<Remark> {
  const rollout = after?.status?.rollout;
  return about(
    ((after ?? before) as Binding).spec.resource,
    byUser ? steeringRemarks(before, after) : [],
    placementRemarks(before, after),
    rollout?.together ? [] : progressRemarks(before?.status?.rollout, rollout),
  );
}

/** Its subject is its owner, which the server has set: the release's policy, or the binding. */
function ofApproval({ metadata: { namespace, ownerReferences: [owner] = [] }, spec }: Approval): Iterable<Remark> {
  return owner ? about({ ...owner, namespace }, [approvalOf(spec.revision, spec.stage)]) : [];
}

/** What only a user's writes say. */
function* ofUser({ kind, before, after }: Committed, object: KubeObject): Iterable<Remark> {
  if (isTemplateKind(kind) || isOneOf([Cluster, ...POLICIES], kind)) yield* editRemarks(kind, before, after);
  if (isOneOf(ROLLOUT_KINDS, kind)) yield* steeringRemarks(before, after);
  if (isOneOf(APPROVAL_KINDS, kind) && !before) yield* ofApproval(object as Approval);
  if (isOneOf(AUTOSCALER_KINDS, kind)) {
    for (const { type } of editRemarks(kind, before, after)) {
      const message = `${kind.kind} ${object.metadata.name} was ${type.toLowerCase()}`;
      yield* about(targetOf(object), [{ type: 'Edited', message }]);
    }
  }
  if (kind === WorkloadRebalancer && !before) {
    for (const workload of (object as WorkloadRebalancer).spec.workloads.slice(0, MAX_REBALANCED)) {
      yield* about(workload, [{ type: 'RebalanceRequested', message: 'A rebalance was asked for' }]);
    }
  }
}

function* ofAnyone({ kind, before, after }: Committed, byUser: boolean): Iterable<Remark> {
  if (isTemplateKind(kind)) yield* scaleRemarks(kind, before, after);
  if (isOneOf(BINDING_KINDS, kind)) {
    yield* ofBinding(before as Binding | undefined, after as Binding | undefined, byUser);
  }
  if (kind === Cluster) yield* clusterRemarks(before as Cluster | undefined, after as Cluster | undefined);
  if (isOneOf(ROLLOUT_KINDS, kind)) {
    const [from, to] = [before, after].map((one) => (one as RolloutPolicy | undefined)?.status?.rollout);
    yield* progressRemarks(from, to);
  }
}

export function entriesOf(changes: readonly Committed[], author: Author, now: number): TimelineEntry[] {
  const byUser = 'user' in author;
  // An autoscaler's history is written with the count that it has chosen.
  const scaler = changes.find(({ kind }) => isOneOf(AUTOSCALER_KINDS, kind))?.after;
  const entries: TimelineEntry[] = [];
  for (const change of changes) {
    const object = (change.after ?? change.before) as KubeObject;
    // What a user has sent is written last. The rest, such as a Deployment's history, is the server's own doing.
    const remarks = [
      ...(byUser && change === changes.at(-1) ? ofUser(change, object) : []),
      ...ofAnyone(change, byUser),
    ];
    for (const { subject, message, fields, onBehalfOf, ...remark } of remarks) {
      entries.push({
        ...remark,
        ...author,
        at: exactTimestamp(now),
        revision: change.revision,
        subject: subject ?? referenceTo(object),
        message: shortened(message, MAX_TEXT_LENGTH),
        fields: fields && shortened(fields, MAX_TEXT_LENGTH),
        onBehalfOf: byUser ? undefined : scaler ? `${scaler.kind} ${scaler.metadata.name}` : onBehalfOf,
      });
    }
  }
  return entries;
}
