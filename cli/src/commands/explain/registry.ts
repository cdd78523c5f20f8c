// `flotilla explain` of a ResourceRegistry.
import type { Replies } from '@flotilla/api';
import { counted } from '@flotilla/base';
import { ResourceRegistry } from '@flotilla/kinds/resource-registry';
import { notFound } from '@flotilla/kube/kind';
import type { Api } from '../../client/api.ts';
import { type OutputOptions, paint, print } from '../../terminal/output.ts';
import { formatTable } from '../../terminal/table.ts';

/** With a short name for this command alone. */
export const REGISTRY_KIND = { ...ResourceRegistry, shortNames: ['registry'] };

const ADVICE = new Map([
  ['OverLimit', 'Raise spec.limits, select less, or run more replicas of the search service.'],
  ['Forbidden', "Let Flotilla's account on that cluster list and watch the kind."],
  ['UnknownKind', 'Apply its CustomResourceDefinition to the control plane, or take the selector out.'],
  ['ServiceDown', 'Run `flotilla serve search`.'],
]);

function sizeOf(bytes: number): string {
  const [unit, size] = bytes >= 2 ** 20 ? ['MiB', 2 ** 20] : ['KiB', 2 ** 10];
  return `${Math.ceil(bytes / size)} ${unit}`;
}

function sectionsOf(registry: Replies['registries']['items'][number]) {
  const { name, ready, reason, message, objects, bytes, limits, caches, cacheCount } = registry;
  const advice = ADVICE.get(reason);
  return [
    [
      `${paint('bold', `${ResourceRegistry.kind} ${name}`)}: ${paint(ready ? 'green' : 'yellow', reason)}`,
      `  ${paint(undefined, message)}`,
      `  it has ${counted(objects, 'object')} in ${sizeOf(bytes)}, and each replica may have ${limits.objects} in ${sizeOf(limits.bytes)}`,
      ...(advice ? [`  ${paint('bold', `→ ${advice}`)}`] : []),
    ].join('\n'),
    caches.length > 0 &&
      reason !== 'ServiceDown' &&
      formatTable(
        ['CLUSTER', 'KIND', 'STATE', 'OBJECTS', 'WHY'],
        caches.map((one) => [one.cluster, one.kind, one.state, String(one.objects), one.message]),
      ),
    cacheCount > caches.length && `${cacheCount - caches.length} more are not shown.`,
  ];
}

export async function explainRegistry(api: Api, name: string, options: OutputOptions): Promise<void> {
  const [registry] = (await api.ask('registries', { name })).items;
  if (!registry) throw notFound(ResourceRegistry, name);
  print(registry, options, sectionsOf);
}
