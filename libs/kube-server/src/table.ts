// The forms in which objects are sent: whole, as their metadata alone, or as the table that `kubectl get` prints.
import { compileJsonPath, stringifyJson } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { ageOf, column, type Column, type Kind, typeOf } from '@flotilla/kube/kind';
import type { ResourceRequest } from './request.ts';

const META = 'meta.k8s.io/v1';
const AGE: Column = { name: 'Age', cell: ({ metadata }, now) => ageOf(metadata.creationTimestamp, now) };

/** As much of a request as decides how objects are sent. */
export interface Presentation extends Pick<ResourceRequest, 'accept' | 'query'> {
  readonly ports: Pick<ResourceRequest['ports'], 'clock'>;
  readonly kind: Pick<Kind, 'apiVersion' | 'kind' | 'columns' | 'printerColumns' | 'view'>;
  /** All those after the name, in place of the kind's and the age. */
  readonly columns?: readonly Column[];
}

const partial = ({ metadata }: Pick<KubeObject, 'metadata'>) => ({
  apiVersion: META,
  kind: 'PartialObjectMetadata',
  metadata,
});

/** The first of the client's choices that is JSON decides. */
export function formOf({ accept }: Pick<Presentation, 'accept'>): 'table' | 'metadata' | 'whole' {
  const choice = accept.split(',').find((type) => type.includes('json') && !type.includes('v=v1beta1')) ?? '';
  return choice.includes('as=Table') ? 'table' : choice.includes('as=PartialObjectMetadata') ? 'metadata' : 'whole';
}

/** A CRD's own columns. Each shows the first value that its path finds. */
const printerColumnsOf = ({ printerColumns = [] }: Presentation['kind']): Column[] =>
  printerColumns.map(({ name = '', type, jsonPath = '', priority = 0 }) => {
    const read = compileJsonPath(jsonPath);
    return {
      name,
      type,
      wide: priority > 0,
      cell(object, now) {
        const [value = null] = read?.(object) ?? [];
        if (value === null) return null;
        if (type === 'date') return ageOf(value, now);
        return type === 'string' && typeof value !== 'string' ? stringifyJson(value) : value;
      },
    };
  });

/** All those after the name. */
export function columnsOf({ kind, columns }: Pick<Presentation, 'kind' | 'columns'>): readonly Column[] {
  if (columns) return columns;
  if (kind.printerColumns?.length) return printerColumnsOf(kind);
  const particular = kind.columns ?? [];
  return [...particular.filter((one) => !one.wide), AGE, ...particular.filter((one) => one.wide)];
}

function tableOf(request: Presentation, objects: readonly KubeObject[], metadata: object) {
  const columns = [column('Name', 'metadata.name'), ...columnsOf(request)];
  const [now, included] = [request.ports.clock.now(), request.query.get('includeObject')];
  // A view has the columns of the kind that it shows.
  const asStored = (object: KubeObject) => request.kind.view?.store(object, undefined) ?? object;
  const cellsOf = (object: KubeObject) => columns.map(({ cell }) => cell(object, now));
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
      cells: cellsOf(asStored(object)),
      object: included === 'Object' ? object : included === 'None' ? undefined : partial(object),
    })),
  };
}

export function present(request: Presentation, object: KubeObject): object {
  const form = formOf(request);
  if (form === 'table') return tableOf(request, [object], { resourceVersion: object.metadata.resourceVersion });
  return form === 'metadata' ? partial(object) : object;
}

export function presentList(request: Presentation, items: readonly KubeObject[], metadata: object): object {
  const [form, { apiVersion, kind }] = [formOf(request), request.kind];
  if (form === 'table') return tableOf(request, items, metadata);
  return form === 'metadata'
    ? { apiVersion: META, kind: 'PartialObjectMetadataList', metadata, items: items.map(partial) }
    : { apiVersion, kind: `${kind}List`, metadata, items };
}

/** A bookmark has no row, but a client that watches metadata can decode only that. */
export const bookmarkTypeOf = (request: Presentation) =>
  formOf(request) === 'metadata' ? { apiVersion: META, kind: 'PartialObjectMetadata' } : typeOf(request.kind);
