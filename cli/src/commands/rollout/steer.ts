import { FlotillaError, hasCode, retryingRaces } from '@flotilla/base';
import { filterKeys, own, parseJson } from '@flotilla/base/json';
import { ResourceBinding, Steering } from '@flotilla/kinds/binding';
import { CLAIM_MARK_KEYS } from '@flotilla/kinds/propagation-policy';
import type { KubeObject, StringMap } from '@flotilla/kube';
import { poll } from '../../client/api.ts';
import { pathToTemplate, type WorkloadOptions } from '../../client/workload.ts';
import { findRollout, type Found } from './find.ts';

const TAKING_EFFECT = 10_000;

const refuse = (why: string) => new FlotillaError('BadRequest', why);

const annotate = ({ api, binding }: Found, annotations: Record<string, string | null>) =>
  api.patch(ResourceBinding, binding.metadata, { metadata: { annotations } });

export async function approve(words: string[], options: WorkloadOptions & { readonly stage?: string }): Promise<void> {
  const found = await findRollout(words, options);
  const { binding, rollout, subject } = found;
  const waiting = (rollout.stages ?? []).filter(({ awaitsApproval }) => awaitsApproval).map(({ name }) => name);
  const { stage = waiting[0] } = options;
  if (stage === undefined || !waiting.includes(stage)) {
    throw refuse(
      `${subject}, revision ${rollout.revision}: ${waiting.length > 0 ? `only ${waiting.join(', ')} can be approved` : 'no stage needs approval'}`,
    );
  }
  const approved = [own(binding.metadata.annotations, Steering.approved), `${rollout.revision}/${stage}`];
  await annotate(found, { [Steering.approved]: approved.filter(Boolean).join() });
  console.log(`${subject}: stage ${stage} is approved for revision ${rollout.revision}`);
}

export async function pause(words: string[], options: WorkloadOptions): Promise<void> {
  const found = await findRollout(words, options);
  await annotate(found, { [Steering.paused]: 'true' });
  console.log(`${found.subject} is paused`);
}

export async function resume(words: string[], options: WorkloadOptions): Promise<void> {
  const found = await findRollout(words, options);
  const { api, binding, rollout, subject } = found;
  const { haltedAt } = rollout;
  if (!haltedAt && !own(binding.metadata.annotations, Steering.paused)) {
    throw refuse(`${subject} is neither paused nor halted`);
  }
  await annotate(found, { [Steering.paused]: null, [Steering.resumed]: haltedAt ?? null });
  const isStillHalted = async () =>
    haltedAt && (await api.get(ResourceBinding, binding.metadata))?.status?.rollout?.haltedAt === haltedAt;
  await poll(TAKING_EFFECT, async () => !(await isStillHalted()));
  console.log(`${subject} is resumed`);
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

/** The template is put back with the caller's own rights. The annotation brings that revision's overrides along. */
export async function undo(
  words: string[],
  options: WorkloadOptions & { readonly toRevision?: number },
): Promise<void> {
  const found = await findRollout(words, options);
  const { api, binding, rollout, subject } = found;
  if (options.toRevision === rollout.revision) throw refuse(`${subject} is already at revision ${rollout.revision}`);
  const earlier = rollout.history.filter(({ revision }) => revision !== rollout.revision);
  const target = earlier.findLast(({ revision, completed }) =>
    options.toRevision ? revision === options.toRevision : completed,
  );
  if (!target) {
    const kept = earlier.map(({ revision }) => revision).join(', ');
    throw refuse(kept ? `${subject} can go back only to revision ${kept}` : `${subject} has no earlier revision`);
  }

  const { namespace = '', name } = binding.metadata;
  const old = parseJson(
    (await api.ask('revision', { namespace, binding: name, revision: target.revision })).template,
  ) as KubeObject;
  const path = await pathToTemplate(api, binding);
  const restore = (query = '') =>
    retryingRaces(
      async () => api.request('PUT', path + query, restored((await api.request('GET', path)) as KubeObject, old)),
      (error) => hasCode(error, 'Conflict'),
    );
  await restore('?dryRun=All');
  await annotate(found, { [Steering.undo]: `${rollout.revision}/${target.revision}` });
  await restore();

  const isTaken = async () =>
    (await api.get(ResourceBinding, binding.metadata))?.status?.rollout?.revision !== rollout.revision;
  if (!(await poll(TAKING_EFFECT, isTaken))) {
    throw new FlotillaError(
      'ServiceUnavailable',
      `the template is restored, but its binding has not followed: see kubectl describe rb ${name}`,
    );
  }
  const pace = target.completed ? 'on every cluster' : 'stage by stage, since it was never completed';
  console.log(`${subject} goes back to revision ${target.revision}, ${pace}`);
}
