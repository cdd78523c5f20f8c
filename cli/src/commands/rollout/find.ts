import { FlotillaError, ignoring } from '@flotilla/base';
import { type Binding, ResourceBinding, type RolloutStatus } from '@flotilla/kinds/binding';
import { RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import { generationOf, type KubeObject } from '@flotilla/kube';
import { type Api, poll } from '../../client/api.ts';
import { findWorkload, pathToTemplate, type WorkloadOptions } from '../../client/workload.ts';
import { describeObject } from '../../terminal/output.ts';

/** For the services to take in an edit that has only just been made. */
const SYNC_TIMEOUT_MS = 5000;

export interface WorkloadRollout {
  readonly api: Api;
  readonly binding: Binding;
  readonly rollout: RolloutStatus;
  readonly subject: string;
}

/** The rollout, once it reflects the template as it now is, so that a command that follows an edit means that edit. */
export async function currentRollout(api: Api, known: Binding): Promise<WorkloadRollout> {
  const subject = describeObject(known.spec.resource);
  const template = (await api.request('GET', await pathToTemplate(api, known)).catch(ignoring('Forbidden'))) as
    KubeObject | undefined;
  let binding = known;
  await poll(SYNC_TIMEOUT_MS, async () => {
    const read = await api.get(ResourceBinding, known.metadata);
    if (!read) throw new FlotillaError('NotFound', `${subject} is no longer propagated`);
    binding = read;
    const rollout = binding.status?.rollout;
    if (!rollout) return (await api.list(RolloutPolicy, known.metadata.namespace)).length === 0;
    return (rollout.templateGeneration ?? 0) >= (template ? generationOf(template) : 0);
  });
  const rollout = binding.status?.rollout;
  if (!rollout) {
    throw new FlotillaError(
      'NotFound',
      `no RolloutPolicy selects ${subject}, so a change reaches all its clusters at once`,
    );
  }
  return { api, binding, rollout, subject };
}

export async function findRollout(words: readonly string[], options: WorkloadOptions): Promise<WorkloadRollout> {
  const { api, binding } = await findWorkload(words, options);
  return currentRollout(api, binding);
}
