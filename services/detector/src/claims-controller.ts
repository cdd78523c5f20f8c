import { hasCode } from '@flotilla/base';
import { unlessEmpty } from '@flotilla/base/json';
import { type Binding, originOf } from '@flotilla/kinds/binding';
import { settingOf } from '@flotilla/kinds/placement';
import { claimantKeyOf, claimantOf, type Policy, policyIdOf } from '@flotilla/kinds/propagation-policy';
import { rankOf, slotOf } from '@flotilla/kinds/template';
import { groupKindOf, identify, identityOf, isTerminating, type KubeObject, parseIdentity } from '@flotilla/kube';
import { builtIn, kindsDefinedBy } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { onRuleChange } from '@flotilla/rpc';
import type { Interpreter } from '@flotilla/rules';
import { Controller, type Listener, type Ownership, type Runtime, type Turn } from '@flotilla/runtime';
import { isOnItsWayOut } from './bindings.ts';
import { claim, type Claim, refuse, release, releaseAndRemove } from './claim.ts';
import { isNews, isOnlyDecided } from './news.ts';
import type { Needs } from './policy-spec.ts';
import type { Registry } from './registry.ts';

/** Keeps each template, by its identity, with the policy that is entitled to it. */
export function claimTemplates(
  runtime: Runtime,
  ownership: Ownership,
  registry: Registry,
  interpreter: Interpreter,
): void {
  const { templates, policies, overrides, priorityClasses, bindings, bindingsByTemplate, templatesBySlot } = registry;
  const policiesByClass = policies.index(({ spec }) => [spec.schedulePriority?.priorityClassName]);

  async function needsOf(template: KubeObject, policy: Policy): Promise<Needs> {
    const priority = template.metadata.namespace ? registry.priorityOf(policy) : undefined;
    // Asked together, they share a call.
    const demand = interpreter.InterpretReplica(template);
    demand.catch(() => undefined);
    const components = unlessEmpty(await interpreter.InterpretComponent(template));
    return { priority, components, demand: components ? { replicas: 0 } : await demand };
  }

  async function apply(state: Claim, { commit }: Turn): Promise<void> {
    const obstacle = registry.whyNotReady(state.policy, state.template);
    if (obstacle) return commit(refuse(state, 'PolicyNotReady', obstacle));
    const needs = await needsOf(state.template, state.policy).catch(async (error: unknown) => {
      if (hasCode(error, 'Invalid')) await commit(refuse(state, 'InterpreterFailed', error.message));
      throw error;
    });
    return commit(claim(state, needs));
  }

  /** The policy whose marks the binding has, if it asks for the copies to go with it. */
  function removerOf(binding: Binding, template: KubeObject): Policy | undefined {
    const policy = originOf(binding) === 'policy' ? policies.get(claimantKeyOf(binding) ?? '') : undefined;
    const isHolder = policy && policyIdOf(policy) === claimantOf(binding);
    if (!isHolder || settingOf(policy, 'flotilla.dev/on-release') !== 'Delete') return undefined;
    // A version that is no longer served is not the policy's doing.
    const selectors = policy.spec.resourceSelectors.filter((one) => groupKindOf(one) === groupKindOf(template));
    const wouldSelect = rankOf(selectors, { template, apiVersions: selectors.map(({ apiVersion }) => apiVersion) }) > 0;
    return wouldSelect && !isTerminating(policy) ? undefined : policy;
  }

  async function settle(identity: string, turn: Turn): Promise<void> {
    const found = templates.find(identity);
    const binding = registry.bindingFor(identity);
    if (binding && isOnItsWayOut(binding, found?.object)) return;
    // An operator who narrows what is propagated has not asked for anything to be removed.
    if (!found || registry.whyLeftAlone(found.object)) return turn.commit(release(found, binding));

    const { kind, object: template } = found;
    const { winner: policy, holder } = registry.contestOver(template);
    if (policy) return apply({ kind, template, policy, holder, ...registry.berthFor(template, binding) }, turn);
    const remover = binding && removerOf(binding, template);
    return turn.commit(remover ? releaseAndRemove(found, binding, remover) : release(found, binding));
  }

  const controller = new Controller(runtime, ownership, {
    name: 'claims',
    keys: () => [...templates.all.values().map(identify), ...bindingsByTemplate.values()],
    groupOf: (identity) => parseIdentity(identity).groupKind,
    reconcile: (identity, turn) => settle(identity, turn).then(() => 'done'),
  });

  function on<T extends KubeObject>(identityFor: (object: T) => string): Listener<T> {
    const enqueue = controller.on(identityFor);
    return (change) => {
      if (!controller.hasJustWritten(identityFor(change.object), change.after) && isNews(change)) enqueue(change);
    };
  }
  templates.all.onChange(on(identify));
  const onBinding = on<Binding>(({ spec }) => identityOf(spec.resource));
  bindings.onChange((change) => isOnlyDecided(change) || onBinding(change));

  onRuleChange(runtime.cache, (concerns) =>
    controller.enqueueAll(templates.all.values().filter(concerns).map(identify)),
  );

  // A selector may name a version that has only now come to be served.
  runtime.cache.view(builtIn.CustomResourceDefinition).onChange(({ object }) => {
    for (const { kind } of kindsDefinedBy(object)) {
      controller.enqueueAll(templatesBySlot.get(slotOf(typeOf(kind))).map(identify));
    }
  });

  function enqueueSelectedBy(policy: Policy | undefined): void {
    for (const selector of policy?.spec.resourceSelectors ?? []) {
      const lane = selector.name ? 'urgent' : 'backlog';
      for (const template of registry.templatesFor(selector)) controller.enqueue(identify(template), lane);
    }
  }
  policies.onChange((change) => isNews(change) && [change.before, change.after].forEach(enqueueSelectedBy));
  priorityClasses.onChange(({ key }) => policiesByClass.get(key).forEach(enqueueSelectedBy));
  overrides.onChange(({ key, before, after }) => {
    if (!before || !after) registry.policiesByOverride.get(key).forEach(enqueueSelectedBy);
  });
}
