import {
  type Binding,
  builtIn,
  claimantKeyOf,
  claimantOf,
  hasCode,
  identify,
  identityOf,
  type Interpreter,
  jsonEqual,
  keyOf,
  kindsDefinedBy,
  type KubeObject,
  numberAt,
  originOf,
  type Policy,
  policyIdOf,
  settingOf,
  slotOf,
  typeOf,
} from '@flotilla/model';
import { Controller, type Effect, type Ownership, type Runtime } from '@flotilla/runtime';
import { isOnItsWayOut } from './bindings.ts';
import { type Claim, claim, refuse, release, releaseAndRemove } from './claim.ts';
import type { Registry } from './registry.ts';

/** Keeps each template, by its identity, with the policy that is entitled to it. */
export function claimTemplates(
  runtime: Runtime,
  ownership: Ownership,
  registry: Registry,
  interpreter: Interpreter,
): void {
  const { templates, policies, overrides, bindings, bindingsByTemplate, templatesBySlot } = registry;
  const priorityClasses = runtime.cache.view(builtIn.PriorityClass);
  const policiesByClass = policies.index(({ spec }) => [spec.schedulePriority?.priorityClassName]);

  async function apply(state: Claim): Promise<Effect[]> {
    const { template, policy } = state;
    const missing = registry.missingOverridesOf(policy);
    if (missing.length > 0) {
      const why = `${policy.kind} ${keyOf(policy.metadata)} waits for its dependentOverrides: ${missing.join(', ')}`;
      return refuse(state, 'ApplyPolicyFailed', why);
    }
    const className = template.metadata.namespace && policy.spec.schedulePriority?.priorityClassName;
    const priorityClass = className ? priorityClasses.get(className) : undefined;
    if (className && !priorityClass) {
      return refuse(state, 'ApplyPolicyFailed', `the policy's PriorityClass "${className}" does not exist`);
    }
    const priority = priorityClass && (numberAt(priorityClass, 'value') ?? 0);
    try {
      return claim(state, { priority, demand: await interpreter.InterpretReplica(template) });
    } catch (error) {
      if (!hasCode(error, 'Invalid')) throw error;
      return refuse(state, 'GetReplicasFailed', error.message);
    }
  }

  /** The policy whose marks the binding has, if it asks for the copies to go with it. */
  function removerOf(binding: Binding): Policy | undefined {
    const policy = originOf(binding) === 'policy' ? policies.get(claimantKeyOf(binding) ?? '') : undefined;
    const isHolder = policy && policyIdOf(policy) === claimantOf(binding);
    return isHolder && settingOf(policy, 'flotilla.dev/on-release') === 'Delete' ? policy : undefined;
  }

  async function changesFor(identity: string): Promise<Effect[]> {
    const found = templates.find(identity);
    const binding = registry.bindingFor(identity);
    if (binding && isOnItsWayOut(binding, found?.object)) return [];
    // An operator who narrows what is propagated has not asked for anything to be removed.
    if (!found || registry.whyLeftAlone(found.object)) return release(found, binding);

    const { kind, object: template } = found;
    const { winner: policy, holder } = registry.contestOver(template);
    if (policy) return apply({ kind, template, policy, holder, ...registry.berthFor(template, binding) });
    const remover = binding && removerOf(binding);
    return remover ? releaseAndRemove(found, binding, remover) : release(found, binding);
  }

  const controller = new Controller(runtime, ownership, {
    name: 'claims',
    keys: () => [...templates.all.values().map(identify), ...bindingsByTemplate.values()],
    async reconcile(identity, { commit }) {
      await commit(await changesFor(identity));
      return 'done';
    },
  });

  const withoutStatus = (object?: KubeObject) =>
    object && { ...object, metadata: { ...object.metadata, resourceVersion: undefined }, status: undefined };
  const isNews = ({ before, after }: { before?: KubeObject; after?: KubeObject }) =>
    !jsonEqual(withoutStatus(before), withoutStatus(after));

  const [onTemplate, onBinding] = [
    controller.on(identify),
    controller.on<Binding>(({ spec }) => identityOf(spec.resource)),
  ];
  templates.all.onChange((change) => isNews(change) && onTemplate(change));
  bindings.onChange((change) => isNews(change) && onBinding(change));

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
  policies.onChange((change) => isNews(change) && [change.before, change.after].forEach(enqueueSelectedBy));
  priorityClasses.onChange(({ key }) => policiesByClass.get(key).forEach(enqueueSelectedBy));
  overrides.onChange(({ key, before, after }) => {
    if (!before || !after) registry.policiesByOverride.get(key).forEach(enqueueSelectedBy);
  });
}
