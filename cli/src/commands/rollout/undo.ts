import { FlotillaError, hasCode, retryingRaces } from '@flotilla/base';
import { filterKeys, parseJson } from '@flotilla/base/json';
import { ResourceBinding, Steering } from '@flotilla/kinds/binding';
import { CLAIM_MARK_KEYS } from '@flotilla/kinds/propagation-policy';
import type { KubeObject, StringMap } from '@flotilla/kube';
import { poll } from '../../client/api.ts';
import { pathToTemplate, type WorkloadOptions } from '../../client/workload.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { flag } from '../../command-line/flag.ts';
import { parseCount } from '../../command-line/parsers.ts';
import { workloadFlags } from '../flags.ts';
import { findRollout } from './find.ts';
import { annotate, STEERING_TIMEOUT_MS } from './steering.ts';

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
async function undo(words: string[], options: WorkloadOptions & { readonly toRevision?: number }): Promise<void> {
  const found = await findRollout(words, options);
  const { api, binding, rollout, subject } = found;
  if (options.toRevision === rollout.revision) {
    throw new FlotillaError('BadRequest', `${subject} is already at revision ${rollout.revision}`);
  }
  const earlier = rollout.history.filter(({ revision }) => revision !== rollout.revision);
  const target = earlier.findLast(({ revision, completed }) =>
    options.toRevision ? revision === options.toRevision : completed,
  );
  if (!target) {
    const kept = earlier.map(({ revision }) => revision).join(', ');
    throw new FlotillaError(
      'BadRequest',
      kept ? `${subject} can go back only to revision ${kept}` : `${subject} has no earlier revision`,
    );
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
  if (!(await poll(STEERING_TIMEOUT_MS, isTaken))) {
    throw new FlotillaError(
      'ServiceUnavailable',
      `the template is restored, but its binding has not followed: see kubectl describe rb ${name}`,
    );
  }
  const pace = target.completed ? 'on every cluster' : 'stage by stage, since it was never completed';
  console.log(`${subject} goes back to revision ${target.revision}, ${pace}`);
}

export const undoCommand: CommandSpec = {
  usage: 'undo <kind/name...>',
  description: 'go back to an earlier revision, on every cluster at once',
  flags: [flag('--to-revision <n>', 'the revision, if not the last that was completed', parseCount), ...workloadFlags],
  examples: ['deployment/web -n shop --to-revision 3'],
  run: undo,
};
