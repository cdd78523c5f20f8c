import { listAt, own, stringAt } from '@flotilla/base/json';
import type { Overrider } from '@flotilla/kinds/override-policy';
import { groupKindOf, type KubeObject } from '@flotilla/kube';
import type { Budget } from './budget.ts';
import { editAt } from './pointer.ts';

const TEMPLATE = 'spec/template/spec';
const POD_SPECS: Readonly<Record<string, string>> = {
  'Pod.': 'spec',
  'Deployment.apps': TEMPLATE,
  'ReplicaSet.apps': TEMPLATE,
  'DaemonSet.apps': TEMPLATE,
  'StatefulSet.apps': TEMPLATE,
  'Job.batch': TEMPLATE,
  'CronJob.batch': `spec/jobTemplate/${TEMPLATE}`,
};

/** The containers and init containers of a built-in workload, each with the pointer to it. */
export function containersOf(object: KubeObject, budget: Budget): { pointer: string; container: unknown }[] {
  const podSpec = own(POD_SPECS, groupKindOf(object));
  if (!podSpec) return [];
  const containers = ['containers', 'initContainers'].flatMap((list) =>
    listAt(object, ...podSpec.split('/'), list).map((container, index) => ({
      pointer: `/${podSpec}/${list}/${index}`,
      container,
    })),
  );
  budget.spend('entries', containers.length);
  return containers;
}

export const overrideWords =
  (field: 'command' | 'args') =>
  (
    object: KubeObject,
    { containerName, operator, value = [] }: Overrider<'argsOverrider'>,
    budget: Budget,
  ): KubeObject => {
    const named = containersOf(object, budget).find(({ container }) => stringAt(container, 'name') === containerName);
    if (!named) return object;
    const [words, given] = [listAt(named.container, field), new Set(value)];
    budget.spend('entries', words.length);
    const result = operator === 'add' ? [...words, ...value] : words.filter((word) => !given.has(String(word)));
    return editAt(
      object,
      `${named.pointer}/${field}`,
      { type: 'add', value: result.length > 0 ? result : undefined },
      budget,
    );
  };
