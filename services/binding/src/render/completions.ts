import { tiesDescendFor, webster } from '@flotilla/base';
import { numberAt, withValueAt } from '@flotilla/base/json';
import type { Binding } from '@flotilla/kinds/binding';
import { strategyOf } from '@flotilla/kinds/placement';
import { groupKindOf, type KubeObject } from '@flotilla/kube';

/** A Job that is divided shares its completions out as its replicas were. */
export function withCompletionsOn(cluster: string, job: KubeObject, { spec }: Binding): KubeObject {
  const completions = groupKindOf(job) === 'Job.batch' ? numberAt(job, 'spec', 'completions') : undefined;
  if (completions === undefined || !spec.replicas || strategyOf(spec.placement ?? {}) === 'Duplicated') return job;
  const parties = spec.clusters?.map(({ name, replicas = 0 }) => ({ name, weight: replicas })) ?? [];
  const shares = webster(completions, parties, tiesDescendFor(spec.resource.uid));
  return withValueAt(job, ['spec', 'completions'], shares.get(cluster) ?? 0);
}
