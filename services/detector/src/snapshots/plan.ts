import { bindingKindOf, originOf } from '@flotilla/kinds/binding';
import { type Snapshot, snapshotKindOf } from '@flotilla/kinds/snapshot';
import { contentOf } from '@flotilla/kinds/template';
import { identityOf, type KubeObject, type ObjectName, parseKey } from '@flotilla/kube';
import { typeOf } from '@flotilla/kube/kind';
import { absent, type Operation, put, remove, unchanged } from '@flotilla/store';
import type { Caches } from '../caches.ts';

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

export function planSnapshot(key: string, { templates, bindings, snapshots, whyNotTemplate }: Caches): Operation[] {
  const [name, binding, snapshot] = [parseKey(key), bindings.get(key), snapshots.get(key)];
  const removal = snapshot ? [remove(snapshotKindOf(name), snapshot)] : [];
  if (!binding) return [...removal, absent(bindingKindOf(name), name)];
  if (originOf(binding) !== 'submitted') return [];
  const template = templates.find(identityOf(binding.spec.resource))?.object;
  const changes = template && !whyNotTemplate(template) ? [takeSnapshot(name, snapshot, template)] : removal;
  return [...changes, unchanged(bindingKindOf(name), binding)];
}
