import { FlotillaError } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { ResourceBinding, Steering } from '@flotilla/kinds/binding';
import { poll } from '../../client/api.ts';
import type { WorkloadOptions } from '../../client/workload.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { workloadFlags } from '../flags.ts';
import { findRollout } from './find.ts';
import { annotate, STEERING_TIMEOUT_MS } from './steering.ts';

async function pause(words: string[], options: WorkloadOptions): Promise<void> {
  const found = await findRollout(words, options);
  await annotate(found, { [Steering.paused]: 'true' });
  console.log(`${found.subject} is paused`);
}

async function resume(words: string[], options: WorkloadOptions): Promise<void> {
  const found = await findRollout(words, options);
  const { api, binding, rollout, subject } = found;
  const { haltedAt } = rollout;
  if (!haltedAt && !own(binding.metadata.annotations, Steering.paused)) {
    throw new FlotillaError('BadRequest', `${subject} is neither paused nor halted`);
  }
  await annotate(found, { [Steering.paused]: null, [Steering.resumed]: haltedAt ?? null });
  const isStillHalted = async () =>
    haltedAt && (await api.get(ResourceBinding, binding.metadata))?.status?.rollout?.haltedAt === haltedAt;
  await poll(STEERING_TIMEOUT_MS, async () => !(await isStillHalted()));
  console.log(`${subject} is resumed`);
}

export const pauseCommand: CommandSpec = {
  usage: 'pause <kind/name...>',
  description: 'send changes to no more clusters',
  flags: workloadFlags,
  examples: ['deployment/web -n shop'],
  run: pause,
};

export const resumeCommand: CommandSpec = {
  usage: 'resume <kind/name...>',
  description: 'go on after a pause or a halt',
  flags: workloadFlags,
  examples: ['deployment/web -n shop'],
  run: resume,
};
