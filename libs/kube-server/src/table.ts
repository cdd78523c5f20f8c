// The forms in which objects are sent: whole, as their metadata alone, or as the table that `kubectl get` prints.
import { groupKindOf, type KubeObject, own, typeOf } from '@flotilla/model';
import { ageOf, BUILT_IN_COLUMNS, column, printerColumnsOf } from './columns.ts';
import type { Column, ResourceRequest } from './request.ts';

const META = 'meta.k8s.io/v1';
const AGE: Column = { name: 'Age', cell: ({ metadata }, now) => ageOf(metadata.creationTimestamp, now) };

const partial = ({ metadata }: Pick<KubeObject, 'metadata'>) => ({
  apiVersion: META,
  kind: 'PartialObjectMetadata',
  metadata,
});

/** The first of the client's choices that is JSON decides. */
function formOf({ accept }: ResourceRequest): 'table' | 'metadata' | 'whole' {
  const choice = accept.split(',').find((type) => type.includes('json') && !type.includes('v=v1beta1')) ?? '';
  return choice.includes('as=Table') ? 'table' : choice.includes('as=PartialObjectMetadata') ? 'metadata' : 'whole';
}

function columnsOf({ kind, customization }: ResourceRequest): Column[] {
  if (kind.printerColumns?.length) return printerColumnsOf(kind);
  const particular = own({ ...BUILT_IN_COLUMNS, ...customization.columns }, groupKindOf(kind)) ?? [];
  return [...particular.filter((one) => !one.wide), AGE, ...particular.filter((one) => one.wide)];
}

function tableOf(request: ResourceRequest, objects: readonly KubeObject[], metadata: object) {
  const columns = [column('Name', 'metadata.name'), ...columnsOf(request)];
  const [now, included] = [request.runtime.clock.now(), request.query.get('includeObject')];
  return {
    apiVersion: META,
    kind: 'Table',
    metadata,
    columnDefinitions: columns.map(({ name, type = 'string', wide }, index) => ({
      name,
      type,
      format: index === 0 ? 'name' : '',
      description: '',
      priority: wide ? 1 : 0,
    })),
    rows: objects.map((object) => ({
      cells: columns.map(({ cell }) => cell(object, now)),
      object: included === 'Object' ? object : included === 'None' ? undefined : partial(object),
    })),
  };
}

export function present(request: ResourceRequest, object: KubeObject): object {
  const form = formOf(request);
  if (form === 'table') return tableOf(request, [object], { resourceVersion: object.metadata.resourceVersion });
  return form === 'metadata' ? partial(object) : object;
}

export function presentList(request: ResourceRequest, items: readonly KubeObject[], metadata: object): object {
  const [form, { apiVersion, kind }] = [formOf(request), request.kind];
  if (form === 'table') return tableOf(request, items, metadata);
  return form === 'metadata'
    ? { apiVersion: META, kind: 'PartialObjectMetadataList', metadata, items: items.map(partial) }
    : { apiVersion, kind: `${kind}List`, metadata, items };
}

/** A bookmark has no row, but a client that watches metadata can decode only that. */
export const bookmarkTypeOf = (request: ResourceRequest) =>
  formOf(request) === 'metadata' ? { apiVersion: META, kind: 'PartialObjectMetadata' } : typeOf(request.kind);
