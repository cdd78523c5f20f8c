import {
  type Binding,
  BINDING_KINDS,
  claimantOf,
  groupKindOf,
  identify,
  identityOf,
  type Interpreter,
  isOwnedBy,
  isTerminating,
  jsonEqual,
  keyOf,
  type KubeObject,
  originOf,
  POLICY_KINDS,
  SNAPSHOT_KINDS,
} from '@flotilla/model';
import { Controller, type Inventory, type Ownership, type Runtime } from '@flotilla/runtime';
import type { Operation } from '@flotilla/store';
import { claim, newBindingName, release } from './claim.ts';
import { entitledPolicy, slotOf, slotsCovering } from './matching.ts';
import { contentOf, isTemplate } from './templates.ts';

/** Its template has been deleted, and perhaps made again. The next claim must wait until it has been collected. */
const isOnItsWayOut = (binding: Binding, template: KubeObject | undefined) =>
  isTerminating(binding) ||
  (binding.metadata.ownerReferences !== undefined && !(template && isOwnedBy(binding, template)));

/** Keeps each template, by its identity, with the policy that is entitled to it. */
export function claimTemplates(
  runtime: Runtime,
  ownership: Ownership,
  templates: Inventory,
  interpreter: Interpreter,
): void {
  const { cache } = runtime;
  const policies = cache.view(...POLICY_KINDS);
  const bindings = cache.view(...BINDING_KINDS);
  const snapshots = cache.view(...SNAPSHOT_KINDS);
  const policiesBySlot = policies.index(({ spec }) => spec.resourceSelectors.map(slotOf));
  const templatesBySlot = templates.all.index(slotsCovering);
  const bindingsByTemplate = bindings.index(({ spec }) => [identityOf(spec.resource)]);

  function policyFor(template: KubeObject, binding: Binding | undefined) {
    const served = templates
      .catalog()
      .served.filter((kind) => kind.kind === template.kind && groupKindOf(kind) === groupKindOf(template));
    const candidates = new Set(slotsCovering(template).flatMap((slot) => policiesBySlot.get(slot)));
    // The binding's marks come first, because `kubectl replace` wipes the template's.
    const holderId = claimantOf(binding ?? template);
    return entitledPolicy(
      { template, apiVersions: served.map(({ apiVersion }) => apiVersion) },
      [...candidates],
      holderId,
    );
  }

  async function changesFor(identity: string): Promise<Operation[]> {
    const found = templates.find(identity);
    const all = bindingsByTemplate.get(identity);
    const binding = all.find(
      (one) => originOf(one) !== 'submitted' && one.metadata.namespace === one.spec.resource.namespace,
    );
    if (binding && isOnItsWayOut(binding, found?.object)) return [];
    if (!found) return release(undefined, binding);

    const { kind, object: template } = found;
    const isLeftAlone = !isTemplate(template) || (!binding && (all.length > 0 || isTerminating(template)));
    const policy = isLeftAlone ? undefined : policyFor(template, binding);
    if (!policy) return release(claimantOf(template) === undefined ? undefined : found, binding);

    const bindingName =
      binding?.metadata ?? newBindingName(template, (name) => bindings.get(keyOf(name)) !== undefined);
    const snapshot = snapshots.get(keyOf(bindingName));
    const demand = await interpreter.InterpretReplica(template);
    return claim({ kind, template, policy, demand, bindingName, binding, snapshot });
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

  policies.onChange(({ before, after }) => {
    for (const selector of [before, after].flatMap((policy) => policy?.spec.resourceSelectors ?? [])) {
      const lane = selector.name ? 'urgent' : 'backlog';
      for (const template of templatesBySlot.get(slotOf(selector))) controller.enqueue(identify(template), lane);
    }
  });
}
