import type { KubeObject } from '@flotilla/kube';
import { collectionOf, notFound } from '@flotilla/kube/kind';
import { continueToken, parseContinueToken } from './continue-token.ts';
import { facetOf } from './facets.ts';
import type { Reply, ResourceRequest } from './request.ts';
import { wholeNumber } from './route.ts';
import { selectionOf } from './selectors.ts';
import { formOf, present, presentList } from './table.ts';
import { checkConvertible, inVersion, needsConversion } from './versions.ts';
import { storedKindOf } from './views.ts';

export async function readStored({ ports, kind, namespace, name }: ResourceRequest): Promise<KubeObject> {
  const stored = await ports.objects.get(kind, { namespace, name });
  if (!stored) throw notFound(kind, name);
  return stored;
}

export async function get(request: ResourceRequest): Promise<Reply> {
  const stored = await readStored(request);
  // A table's row and an object's metadata make no claim about the version.
  if (formOf(request) === 'whole') checkConvertible(request.kind, stored);
  const object = facetOf(request).show(stored);
  return { code: 200, body: request.subresource === 'scale' ? object : present(request, object) };
}

function startOf(query: URLSearchParams): { revision?: number; after?: string } {
  const token = query.get('continue');
  if (token) return parseContinueToken(token);
  return query.get('resourceVersionMatch') === 'Exact' ? { revision: wholeNumber(query, 'resourceVersion') } : {};
}

export async function readSelected(
  request: ResourceRequest,
  page: { revision?: number; after?: string; limit?: number } = {},
) {
  const { ports, kind, namespace, name, query } = request;
  const selection = selectionOf(kind, namespace, name, query);
  const { revision, entries, more } = await ports.objects.store.list(collectionOf(storedKindOf(kind)), {
    ...page,
    // A token would name the next object, which someone with the right to this name alone may not see.
    ...(selection.isSingle && { limit: undefined }),
    prefix: selection.prefix,
  });
  const objects = entries.map(({ value }) => value).filter((object) => selection.matches(object));
  return { revision, objects, next: more ? continueToken(revision, entries.at(-1)?.key) : undefined };
}

export async function list(request: ResourceRequest): Promise<Reply> {
  const { kind, query } = request;
  const { revision, objects, next } = await readSelected(request, {
    ...startOf(query),
    limit: wholeNumber(query, 'limit') || undefined,
  });
  if (objects.some((object) => needsConversion(kind, object))) {
    request.warnings.add(
      `some ${kind.plural} are shown in the version that they were written in: Flotilla calls no conversion webhook`,
    );
  }
  const others = next ? [] : ((await request.customization.alsoListed?.(request)) ?? []);
  const items = [...objects, ...others].map((object) => inVersion(kind, object));
  request.customization.afterList?.(request, items);
  const metadata = { resourceVersion: String(revision), continue: next };
  return { code: 200, body: presentList(request, items, metadata) };
}
