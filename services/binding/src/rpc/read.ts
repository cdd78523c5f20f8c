import { type Binding, BINDING_KINDS, bindingKindOf } from '@flotilla/kinds/binding';
import type { ObjectName } from '@flotilla/kube';
import { collectionOf, notFound } from '@flotilla/kube/kind';
import { type Call, invalidField, type wire } from '@flotilla/rpc';
import { type Objects, watchEvents } from '@flotilla/store';
import { selectionIn, toMessage } from './messages.ts';

const MAX_PAGE_SIZE = 500;

export async function readBinding(objects: Objects, name: ObjectName): Promise<Binding> {
  const binding = await objects.get(bindingKindOf(name), name);
  if (!binding) throw notFound(bindingKindOf(name), name.name);
  return binding;
}

/** How far a list has got: through which of the two kinds, and to which key. */
interface Place {
  readonly revision?: number;
  readonly kindIndex: number;
  readonly after: string;
}

const tokenFor = ({ revision = 0, kindIndex, after }: Place) =>
  Buffer.from(`${revision} ${kindIndex} ${after}`).toString('base64url');

function placeIn(token: string | undefined): Place {
  if (!token) return { kindIndex: 0, after: '' };
  const [, revision, kindIndex, after] =
    /^(\d{1,16}) ([01]) (.*)$/.exec(Buffer.from(token, 'base64url').toString()) ?? [];
  if (after === undefined) throw invalidField('pageToken', 'is not a token from an earlier page');
  return { revision: Number(revision), kindIndex: Number(kindIndex), after };
}

export async function listBindings(
  objects: Objects,
  request: wire.BindingListRequest,
): Promise<wire.BindingListResponse> {
  const { pageSize = 0, pageToken } = request;
  if (pageSize < 0) throw invalidField('pageSize', 'must be at least 0');
  const selection = selectionIn(request);
  const start = placeIn(pageToken);
  const revision = start.revision ?? (await objects.store.revision());

  const bindings: wire.ResourceBinding[] = [];
  let limit = Math.min(pageSize || MAX_PAGE_SIZE, MAX_PAGE_SIZE);
  for (const [kindIndex, kind] of [...BINDING_KINDS.entries()].slice(start.kindIndex)) {
    const after = kindIndex === start.kindIndex ? start.after : '';
    const { entries, more } = await objects.store.list(collectionOf(kind), {
      prefix: selection.prefix,
      after,
      limit,
      revision,
    });
    const selected = entries.map(({ value }) => value).filter((object) => selection.matches(object)) as Binding[];
    bindings.push(...selected.map(toMessage));
    limit -= entries.length;
    if (!more) continue;
    const nextPageToken = tokenFor({ revision, kindIndex, after: entries.at(-1)?.key ?? after });
    return { bindings, nextPageToken, resourceVersion: String(revision) };
  }
  return { bindings, resourceVersion: String(revision) };
}

export async function* watchBindings(
  objects: Objects,
  request: wire.BindingWatchRequest,
  { signal }: Call,
): AsyncIterable<wire.BindingWatchResponse> {
  let { resourceVersion = '' } = request;
  if (!/^\d{0,16}$/.test(resourceVersion)) {
    throw invalidField('resourceVersion', 'is not a version from a list or an event');
  }
  if (!resourceVersion) {
    let page: wire.BindingListResponse | undefined;
    do {
      page = await listBindings(objects, { ...request, pageToken: page?.nextPageToken });
      for (const binding of page.bindings ?? []) yield { type: 'ADDED', binding };
    } while (page.nextPageToken);
    resourceVersion = page.resourceVersion ?? '';
    yield { type: 'BOOKMARK', resourceVersion };
  }

  for await (const event of watchEvents(
    objects,
    BINDING_KINDS,
    selectionIn(request),
    Number(resourceVersion),
    signal,
  )) {
    const binding = event.type === 'BOOKMARK' ? undefined : toMessage(event.object as Binding);
    yield { type: event.type, binding, resourceVersion: String(event.revision) };
  }
}
