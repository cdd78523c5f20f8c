import { jsonEqual } from '@flotilla/base/json';
import { bindingKindOf, originOf } from '@flotilla/kinds/binding';
import { type Snapshot, snapshotKindOf } from '@flotilla/kinds/snapshot';
import { contentOf } from '@flotilla/kinds/template';
import { identify, identityOf, keyOf, type KubeObject, type ObjectName, parseKey } from '@flotilla/kube';
import { typeOf } from '@flotilla/kube/kind';
import { Controller, type Ownership, type Runtime } from '@flotilla/runtime';
import { absent, type Operation, put, remove, unchanged } from '@flotilla/store';
import type { Registry } from './registry.ts';

export function takeSnapshot(
  { namespace, name }: ObjectName,
  stored: Snapshot | undefined,
  template: KubeObject,
): Operation {
  const kind = snapshotKindOf({ namespace, name });
  return put(kind, stored, {
    ...typeOf(kind),
    metadata: stored?.metadata ?? { namespace, name },
    template: contentOf(template),
  });
}

/** Keeps the snapshots that no claim does: a submitted binding's follows its template, and a deleted binding's goes. */
export function keepSnapshots(
  runtime: Runtime,
  ownership: Ownership,
  { templates, bindings, snapshots, whyNotTemplate }: Registry,
): void {
  const submitted = bindings.index((binding) =>
    originOf(binding) === 'submitted' ? [identityOf(binding.spec.resource)] : [],
  );

  function changesFor(key: string): Operation[] {
    const [name, binding, snapshot] = [parseKey(key), bindings.get(key), snapshots.get(key)];
    const removal = snapshot ? [remove(snapshotKindOf(name), snapshot)] : [];
    if (!binding) return [...removal, absent(bindingKindOf(name), name)];
    if (originOf(binding) !== 'submitted') return [];
    const template = templates.find(identityOf(binding.spec.resource))?.object;
    const changes = template && !whyNotTemplate(template) ? [takeSnapshot(name, snapshot, template)] : removal;
    return [...changes, unchanged(bindingKindOf(name), binding)];
  }

  const controller = new Controller(runtime, ownership, {
    name: 'snapshots',
    keys: () => [...bindings.keys(), ...snapshots.keys()],
    async reconcile(key, { commit }) {
      await commit(changesFor(key));
      return 'done';
    },
  });
  bindings.onChange(({ key, after }) => {
    if (!after || originOf(after) === 'submitted') controller.enqueue(key);
  });
  // A list may find one whose binding came and went unseen.
  snapshots.onChange(({ key, listed }) => listed && controller.enqueue(key, 'backlog'));
  templates.all.onChange(({ object, before, after }) => {
    const followers = submitted.get(identify(object));
    if (followers.length === 0 || (before && after && jsonEqual(contentOf(before), contentOf(after)))) return;
    for (const { metadata } of followers) controller.enqueue(keyOf(metadata));
  });
}
