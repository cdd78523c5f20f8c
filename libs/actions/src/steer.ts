// A rollout is steered by approvals, and by annotations on its binding or on its release's policy.
import { hasCode, retryingRaces } from '@flotilla/base';
import { filterKeys, own, parseJson } from '@flotilla/base/json';
import { bindingKindOf, Steering } from '@flotilla/kinds/binding';
import { CLAIM_MARK_KEYS } from '@flotilla/kinds/propagation-policy';
import { approvalKindOf } from '@flotilla/kinds/rollout-approval';
import { rolloutKindOf } from '@flotilla/kinds/rollout-policy';
import { type KubeObject, type StringMap, UNDO_MANAGER } from '@flotilla/kube';
import { pathOf } from '@flotilla/kube-client';
import { type Kind, typeOf } from '@flotilla/kube/kind';
import type { Client } from './client.ts';
import type { RolloutSubject, Step } from './steps.ts';

export const holderKindOf = ({ holder, isRelease }: RolloutSubject): Kind =>
  isRelease ? rolloutKindOf(holder.metadata) : bindingKindOf(holder.metadata);

/** A role that was written for version 0.1.0 lets its holder patch the binding, and knows of no RolloutApproval. */
export const mayApproveByAnnotation = ({ isRelease, rollout }: RolloutSubject): boolean =>
  !isRelease && !rollout.restricted;

async function annotate(client: Client, subject: RolloutSubject, annotations: Record<string, string | null>) {
  await client.request('PATCH', pathOf(holderKindOf(subject), subject.holder.metadata), { metadata: { annotations } });
}

/** The annotation is a list, to which someone else may be adding. */
function approveByAnnotation(client: Client, subject: RolloutSubject, stage: string): Promise<void> {
  const path = pathOf(holderKindOf(subject), subject.holder.metadata);
  return retryingRaces(
    async (isFirst) => {
      const holder = isFirst ? subject.holder : ((await client.request('GET', path)) as KubeObject);
      const { resourceVersion, annotations } = holder.metadata;
      const approved = [own(annotations, Steering.approved), `${subject.rollout.revision}/${stage}`]
        .filter(Boolean)
        .join();
      await client.request('PATCH', path, {
        metadata: { resourceVersion, annotations: { [Steering.approved]: approved } },
      });
    },
    (error) => hasCode(error, 'Conflict'),
  );
}

async function approve(client: Client, subject: RolloutSubject, stage: string): Promise<void> {
  const { holder, rollout, isRelease } = subject;
  const [kind, { namespace, name }] = [approvalKindOf(holder.metadata), holder.metadata];
  try {
    await client.request('POST', pathOf(kind, { namespace }), {
      ...typeOf(kind),
      metadata: { namespace, name: '', generateName: `${name}-` },
      spec: { [isRelease ? 'release' : 'binding']: name, revision: rollout.revision, stage },
    });
  } catch (refusal) {
    if (!hasCode(refusal, 'Forbidden') || !mayApproveByAnnotation(subject)) throw refusal;
    await approveByAnnotation(client, subject, stage);
  }
}

/** The object as it was, still held by the policy that holds it now. */
function restored(live: KubeObject, old: KubeObject): KubeObject {
  const marks = (field: 'labels' | 'annotations'): StringMap => ({
    ...filterKeys(old.metadata[field], (key) => !CLAIM_MARK_KEYS.includes(key)),
    ...filterKeys(live.metadata[field], (key) => CLAIM_MARK_KEYS.includes(key)),
  });
  const metadata = { ...live.metadata, labels: marks('labels'), annotations: marks('annotations') };
  return { ...old, apiVersion: live.apiVersion, metadata, status: live.status };
}

/**
 * A release's templates stay as they are, since they belong to whatever applied them. A single workload's is put back
 * with the caller's own rights, and the annotation brings that revision's overrides along.
 */
async function undo(client: Client, subject: RolloutSubject, revision: number): Promise<void> {
  const mark = () => annotate(client, subject, { [Steering.undo]: `${subject.rollout.revision}/${revision}` });
  if (subject.isRelease) return mark();

  const { metadata, spec } = subject.holder;
  const query = new URLSearchParams({
    namespace: metadata.namespace ?? '',
    binding: metadata.name,
    revision: String(revision),
  });
  const kept = (await client.request('GET', `/admin/v1/revision?${query.toString()}`)) as { template: string };
  const old = parseJson(kept.template) as KubeObject;
  const path = pathOf(await client.typeOf(spec.resource), spec.resource);
  const restore = (options = '') =>
    retryingRaces(
      async () => {
        const live = (await client.request('GET', path)) as KubeObject;
        await client.request('PUT', `${path}?fieldManager=${UNDO_MANAGER}${options}`, restored(live, old));
      },
      (error) => hasCode(error, 'Conflict'),
    );
  await restore('&dryRun=All');
  await mark();
  await restore();
}

export function steer(client: Client, subject: RolloutSubject, step: Step): Promise<void> {
  switch (step.verb) {
    case 'approve':
      return approve(client, subject, step.stage);
    case 'pause':
      return annotate(client, subject, { [Steering.paused]: 'true' });
    case 'resume':
      return annotate(client, subject, {
        [Steering.paused]: null,
        ...(step.haltedAt && { [Steering.resumed]: step.haltedAt }),
      });
    case 'undo':
      return undo(client, subject, step.toRevision);
  }
}
