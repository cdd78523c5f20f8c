import {
  type Binding,
  builtIn,
  FlotillaError,
  hasCode,
  identify,
  identityOf,
  type Interpreter,
  isOwnedBy,
  isTerminating,
  jsonEqual,
  keyOf,
  kindsDefinedBy,
  type KubeObject,
  numberAt,
  type Policy,
  typeOf,
} from '@flotilla/model';
import { Controller, type Ownership, type Runtime } from '@flotilla/runtime';
import type { Operation } from '@flotilla/store';
import { claim, isMarked, newBindingName, refuse, release } from './claim.ts';
import { slotOf, slotsCovering } from './matching.ts';
import type { Registry } from './registry.ts';
import { contentOf } from './templates.ts';

/** Its template has been deleted, and perhaps made again. The next claim must wait until it has been collected. */
const isOnItsWayOut = (binding: Binding, template: KubeObject | undefined) =>
  isTerminating(binding) ||
  (binding.metadata.ownerReferences !== undefined && !(template && isOwnedBy(binding, template)));

/** Keeps each template, by its identity, with the policy that is entitled to it. */
export function claimTemplates(
  runtime: Runtime,
  ownership: Ownership,
  registry: Registry,
  interpreter: Interpreter,
): void {
  const { templates, policies, bindings, snapshots, bindingsByTemplate } = registry;
  const templatesBySlot = templates.all.index(slotsCovering);

  const priorityClasses = runtime.cache.view(builtIn.PriorityClass);
  const policiesByClass = policies.index(({ spec }) => [spec.schedulePriority?.priorityClassName]);

  function priorityFor({ metadata }: KubeObject, { spec }: Policy): number | undefined {
    const name = spec.schedulePriority?.priorityClassName;
    if (name === undefined || !metadata.namespace) return undefined;
    const priorityClass = priorityClasses.get(name);
    if (!priorityClass) throw new FlotillaError('Invalid', `the policy's PriorityClass "${name}" does not exist`);
    return numberAt(priorityClass, 'value') ?? 0;
  }

  async function changesFor(identity: string): Promise<Operation[]> {
    const found = templates.find(identity);
    const binding = registry.bindingFor(identity);
    if (binding && isOnItsWayOut(binding, found?.object)) return [];
    if (!found) return release(undefined, binding);

    const { kind, object: template } = found;
    const policy = registry.whyLeftAlone(template) ? undefined : registry.contestOver(template).winner;
    if (!policy) return release(isMarked(template) ? found : undefined, binding);

    const bindingName =
      binding?.metadata ?? newBindingName(template, (name) => bindings.get(keyOf(name)) !== undefined);
    const snapshot = snapshots.get(keyOf(bindingName));
    try {
      const priority = priorityFor(template, policy);
      const demand = await interpreter.InterpretReplica(template);
      return claim({ kind, template, policy, demand, priority, bindingName, binding, snapshot });
    } catch (error) {
      if (!hasCode(error, 'Invalid')) throw error;
      return refuse({ kind, template, policy, binding }, error.message);
    }
  }

  const controller = new Controller(runtime, ownership, {
    name: 'claims',
    keys: () => [...templates.all.values().map(identify), ...bindingsByTemplate.values()],
    async reconcile(identity, { commit }) {
      await commit(await changesFor(identity));
      return 'done';
    },
  });

  const onTemplate = controller.on(identify);
  templates.all.onChange((change) => {
    const { before, after } = change;
    if (!before || !after || !jsonEqual(contentOf(before), contentOf(after))) onTemplate(change);
  });

  const onBinding = controller.on<Binding>(({ spec }) => identityOf(spec.resource));
  const ourPart = (binding?: Binding) => binding && [{ ...binding.metadata, resourceVersion: undefined }, binding.spec];
  bindings.onChange((change) => {
    if (!jsonEqual(ourPart(change.before), ourPart(change.after))) onBinding(change);
  });

  // A selector may name a version that has only now come to be served.
  runtime.cache.view(builtIn.CustomResourceDefinition).onChange(({ object }) => {
    for (const { kind } of kindsDefinedBy(object)) {
      controller.enqueueAll(templatesBySlot.get(slotOf(typeOf(kind))).map(identify));
    }
  });

  function enqueueSelectedBy(policy: Policy | undefined): void {
    for (const selector of policy?.spec.resourceSelectors ?? []) {
      const lane = selector.name ? 'urgent' : 'backlog';
      for (const template of templatesBySlot.get(slotOf(selector))) controller.enqueue(identify(template), lane);
    }
  }
  policies.onChange(({ before, after }) => [before, after].forEach(enqueueSelectedBy));
  priorityClasses.onChange(({ key }) => policiesByClass.get(key).forEach(enqueueSelectedBy));
}
