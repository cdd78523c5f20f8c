// What `kubectl get` prints.
import { groupKindOf, type KubeObject, listAt, numberAt, objectAt, own, stringAt, valueAt } from '@flotilla/model';
import type { Column, Columns, ResourceRequest } from './request.ts';
import { formatLabelSelector } from './selectors.ts';

export const column = (name: string, path: string, absent: unknown = ''): Column => ({
  name,
  cell: (object) => valueAt(object, ...path.split('.')) ?? absent,
});

export const wide = (narrow: Column): Column => ({ ...narrow, wide: true });

const ready: Column = {
  name: 'Ready',
  cell: (object) => `${numberAt(object, 'status', 'readyReplicas') ?? 0}/${numberAt(object, 'spec', 'replicas') ?? 0}`,
};
const data: Column = { name: 'Data', cell: (object) => Object.keys(objectAt(object, 'data') ?? {}).length };
const ofContainers = (name: string, field: string): Column =>
  wide({
    name,
    cell: (object) =>
      listAt(object, 'spec', 'template', 'spec', 'containers')
        .map((one) => stringAt(one, field))
        .join(','),
  });
const containers = [ofContainers('Containers', 'name'), ofContainers('Images', 'image')];
const selector = wide({
  name: 'Selector',
  cell: (object) => formatLabelSelector(objectAt(object, 'spec', 'selector') ?? {}),
});

const BUILT_IN_COLUMNS: Columns = {
  'Deployment.apps': [
    ready,
    column('Up-to-date', 'status.updatedReplicas', 0),
    column('Available', 'status.availableReplicas', 0),
    ...containers,
    selector,
  ],
  'StatefulSet.apps': [ready, ...containers],
  'Namespace.': [column('Status', 'status.phase')],
  'Event.': [
    column('Type', 'type'),
    column('Reason', 'reason'),
    {
      name: 'Object',
      cell: (event) => ['kind', 'name'].map((key) => stringAt(event, 'involvedObject', key)).join('/'),
    },
    column('Message', 'message'),
    wide(column('Count', 'count')),
  ],
  'ConfigMap.': [data],
  'Secret.': [column('Type', 'type'), data],
  'Service.': [column('Type', 'spec.type')],
};

function ageOf({ metadata }: KubeObject, now: number): string {
  const seconds = Math.max(0, (now - Date.parse(metadata.creationTimestamp ?? '')) / 1000);
  const units = [
    ['d', 86_400],
    ['h', 3600],
    ['m', 60],
  ] as const;
  const [unit, length] = units.find(([, size]) => seconds >= 2 * size) ?? ['s', 1];
  return `${Math.floor(seconds / length)}${unit}`;
}

export const wantsTable = ({ accept }: ResourceRequest): boolean => accept.includes('as=Table');

export function tableOf(request: ResourceRequest, objects: readonly KubeObject[], metadata: object) {
  const { kind, customization, runtime, query } = request;
  const particular = own({ ...BUILT_IN_COLUMNS, ...customization.columns }, groupKindOf(kind)) ?? [];
  const columns: Column[] = [
    column('Name', 'metadata.name'),
    ...particular.filter((one) => !one.wide),
    { name: 'Age', cell: (object) => ageOf(object, runtime.clock.now()) },
    ...particular.filter((one) => one.wide),
  ];
  const rowObject = (object: KubeObject) =>
    query.get('includeObject') === 'Object'
      ? object
      : { apiVersion: 'meta.k8s.io/v1', kind: 'PartialObjectMetadata', metadata: object.metadata };
  return {
    apiVersion: 'meta.k8s.io/v1',
    kind: 'Table',
    metadata,
    columnDefinitions: columns.map(({ name, wide }) => ({
      name,
      type: 'string',
      format: name === 'Name' ? 'name' : '',
      description: '',
      priority: wide ? 1 : 0,
    })),
    rows: objects.map((object) => ({ cells: columns.map(({ cell }) => cell(object)), object: rowObject(object) })),
  };
}

/** One object, as a table if that is what was asked for. */
export const present = (request: ResourceRequest, object: KubeObject): object =>
  wantsTable(request) ? tableOf(request, [object], { resourceVersion: object.metadata.resourceVersion }) : object;
