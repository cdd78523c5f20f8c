// What `kubectl get` shows of the built-in kinds.
import { listAt, numberAt, objectAt, stringAt } from '@flotilla/base/json';
import { ageOf, column, type Column, NONE, valuesAt, wide } from '../kind/columns.ts';
import { formatLabelSelector } from '../label-selector-text.ts';
import type { KubeObject } from '../object.ts';

const since = (name: string, path: string): Column => ({
  name,
  cell: (object, now) => ageOf(valuesAt(path)(object)[0], now),
});
const counts = (names: Record<string, string>) => Object.entries(names).map(([name, path]) => column(name, path, 0));
const sizeOf = (name: string, ...fields: string[]): Column => ({
  name,
  cell: (object) => fields.reduce((sum, field) => sum + Object.keys(object[field] ?? {}).length, 0),
});
const ratio = (name: string, part: string, whole: string): Column => ({
  name,
  cell: (object) => `${numberAt(object, 'status', part) ?? 0}/${numberAt(object, 'spec', whole) ?? 1}`,
});
const reference = (name: string, ...path: string[]): Column => ({
  name,
  cell: (object) => ['kind', 'name'].map((field) => stringAt(object, ...path, field)).join('/'),
});
const selector = (name: string, read: (object: KubeObject) => object | undefined): Column => ({
  name,
  cell: (object) => formatLabelSelector(read(object) ?? {}) || NONE,
});

const containersAt = (template: string) => [
  wide(column('Containers', `${template}.spec.containers[*].name`)),
  wide(column('Images', `${template}.spec.containers[*].image`)),
];
const pods = [
  ...containersAt('spec.template'),
  wide(selector('Selector', (object) => objectAt(object, 'spec', 'selector'))),
];
const ready = ratio('Ready', 'readyReplicas', 'replicas');
const replicas = counts({ Desired: 'spec.replicas', Current: 'status.replicas', Ready: 'status.readyReplicas' });
const binding = [reference('Role', 'roleRef'), wide(column('Subjects', 'subjects[*].name'))];
const webhooks = [sizeOf('Webhooks', 'webhooks')];

const loadBalancerAddresses = (name: string): Column => ({
  name,
  cell: (object) =>
    listAt(object, 'status', 'loadBalancer', 'ingress')
      .map((one) => stringAt(one, 'ip') ?? stringAt(one, 'hostname'))
      .join(',') || NONE,
});
const ports: Column = {
  name: 'Port(s)',
  cell: (service) =>
    listAt(service, 'spec', 'ports')
      .map((port) => `${numberAt(port, 'port') ?? ''}/${stringAt(port, 'protocol') ?? 'TCP'}`)
      .join(',') || NONE,
};
const jobState: Column = {
  name: 'Status',
  cell: (job) =>
    valuesAt('status.conditions[?(@.status=="True")].type')(job).find(
      (type) => type === 'Complete' || type === 'Failed',
    ) ?? 'Running',
};

export const builtInColumns: Readonly<Record<string, readonly Column[]>> = {
  Deployment: [
    ready,
    ...counts({ 'Up-to-date': 'status.updatedReplicas', Available: 'status.availableReplicas' }),
    ...pods,
  ],
  StatefulSet: [ready, ...containersAt('spec.template')],
  ReplicaSet: [...replicas, ...pods],
  ReplicationController: replicas,
  DaemonSet: [
    ...counts({
      Desired: 'status.desiredNumberScheduled',
      Current: 'status.currentNumberScheduled',
      Ready: 'status.numberReady',
      'Up-to-date': 'status.updatedNumberScheduled',
      Available: 'status.numberAvailable',
    }),
    selector('Node Selector', (object) => ({
      matchLabels: objectAt(object, 'spec', 'template', 'spec', 'nodeSelector'),
    })),
    ...pods,
  ],
  Job: [jobState, ratio('Completions', 'succeeded', 'completions'), ...pods],
  CronJob: [
    column('Schedule', 'spec.schedule'),
    column('Timezone', 'spec.timeZone', NONE),
    column('Suspend', 'spec.suspend', false),
    { name: 'Active', cell: (cronJob) => listAt(cronJob, 'status', 'active').length },
    since('Last Schedule', 'status.lastScheduleTime'),
    ...containersAt('spec.jobTemplate.spec.template'),
  ],
  Pod: [
    {
      name: 'Ready',
      cell: (pod) =>
        ['[?(@.ready==true)]', '[*]']
          .map((which) => valuesAt(`status.containerStatuses${which}`)(pod).length)
          .join('/'),
    },
    {
      name: 'Status',
      cell: (pod) =>
        valuesAt('status.containerStatuses[*].state.waiting.reason')(pod).map(String)[0] ??
        stringAt(pod, 'status', 'phase') ??
        'Pending',
    },
  ],
  Service: [
    column('Type', 'spec.type'),
    column('Cluster-IP', 'spec.clusterIP', NONE),
    loadBalancerAddresses('External-IP'),
    ports,
    wide(selector('Selector', (service) => ({ matchLabels: objectAt(service, 'spec', 'selector') }))),
  ],
  Ingress: [
    column('Class', 'spec.ingressClassName', NONE),
    column('Hosts', 'spec.rules[*].host', '*'),
    loadBalancerAddresses('Address'),
    { name: 'Ports', cell: (ingress) => (listAt(ingress, 'spec', 'tls').length > 0 ? '80, 443' : '80') },
  ],
  IngressClass: [column('Controller', 'spec.controller')],
  NetworkPolicy: [selector('Pod-Selector', (policy) => objectAt(policy, 'spec', 'podSelector'))],
  EndpointSlice: [
    column('AddressType', 'addressType'),
    column('Ports', 'ports[*].port', NONE),
    column('Endpoints', 'endpoints[*].addresses[*]', NONE),
  ],
  Namespace: [column('Status', 'status.phase')],
  Event: [
    column('Type', 'type'),
    column('Reason', 'reason'),
    reference('Object', 'involvedObject'),
    column('Message', 'message'),
    wide(column('Count', 'count')),
  ],
  ConfigMap: [sizeOf('Data', 'data', 'binaryData')],
  Secret: [column('Type', 'type'), sizeOf('Data', 'data')],
  ServiceAccount: [sizeOf('Secrets', 'secrets')],
  PersistentVolumeClaim: [
    column('Status', 'status.phase', 'Pending'),
    column('Requested', 'spec.resources.requests.storage'),
    column('Access Modes', 'spec.accessModes[*]'),
    column('StorageClass', 'spec.storageClassName'),
  ],
  PersistentVolume: [
    column('Capacity', 'spec.capacity.storage'),
    column('Access Modes', 'spec.accessModes[*]'),
    column('Reclaim Policy', 'spec.persistentVolumeReclaimPolicy', 'Retain'),
    column('Status', 'status.phase', 'Pending'),
    column('StorageClass', 'spec.storageClassName'),
  ],
  StorageClass: [
    column('Provisioner', 'provisioner'),
    column('ReclaimPolicy', 'reclaimPolicy', 'Delete'),
    column('VolumeBindingMode', 'volumeBindingMode', 'Immediate'),
    column('AllowVolumeExpansion', 'allowVolumeExpansion', false),
  ],
  HorizontalPodAutoscaler: [
    reference('Reference', 'spec', 'scaleTargetRef'),
    column('MinPods', 'spec.minReplicas', 1),
    ...counts({ MaxPods: 'spec.maxReplicas', Replicas: 'status.currentReplicas' }),
  ],
  PodDisruptionBudget: [
    column('Min Available', 'spec.minAvailable', 'N/A'),
    column('Max Unavailable', 'spec.maxUnavailable', 'N/A'),
    column('Allowed Disruptions', 'status.disruptionsAllowed', 0),
  ],
  PriorityClass: [column('Value', 'value', 0), column('Global-Default', 'globalDefault', false)],
  APIService: [
    {
      name: 'Service',
      cell(apiService) {
        const service = objectAt(apiService, 'spec', 'service');
        return service ? ['namespace', 'name'].map((field) => stringAt(service, field)).join('/') : 'Local';
      },
    },
    column('Available', 'status.conditions[?(@.type=="Available")].status', 'Unknown'),
  ],
  Lease: [column('Holder', 'spec.holderIdentity')],
  RoleBinding: binding,
  ClusterRoleBinding: binding,
  MutatingWebhookConfiguration: webhooks,
  ValidatingWebhookConfiguration: webhooks,
};
