// Each is an object, and the field for which it is refused, if any. Where Kubernetes names another field, that comes last.
import * as make from '../../support/objects.ts';

const object = (apiVersion, kind, fields, name = 'a') => ({ apiVersion, kind, metadata: { name }, ...fields });
const main = (more) => ({ name: 'main', image: 'app:1', ...more });
const template = (spec) => ({ metadata: { labels: { app: 'a' } }, spec: { containers: [main()], ...spec } });
const workload = (kind) => (spec, podSpec, name) =>
  object(
    'apps/v1',
    kind,
    { spec: { selector: { matchLabels: { app: 'a' } }, template: template(podSpec), ...spec } },
    name,
  );
const [deployment, statefulSet, daemonSet] = ['Deployment', 'StatefulSet', 'DaemonSet'].map(workload);
const pod = (spec) => deployment({}, spec);
const container = (more) => pod({ containers: [main(more)] });
const once = (more) => template({ restartPolicy: 'Never', ...more });
const job = (spec, name) => make.job(undefined, name ?? 'a', { template: once(), ...spec });
const cronJob = (spec, name) =>
  object(
    'batch/v1',
    'CronJob',
    { spec: { schedule: '@daily', jobTemplate: { spec: { template: once() } }, ...spec } },
    name,
  );
const service = (spec, name) => object('v1', 'Service', { spec: { ports: [{ port: 80 }], ...spec } }, name);
const ports = (...list) => service({ ports: list });
const backend = { service: { name: 'web', port: { number: 80 } } };
const ingress = (spec) => object('networking.k8s.io/v1', 'Ingress', { spec });
const route = (more, host) =>
  ingress({ rules: [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend, ...more }] } }] });
const claimSpec = (more) => ({ accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } }, ...more });
const claim = (more) => object('v1', 'PersistentVolumeClaim', { spec: claimSpec(more) });
const claims = (storage) => [{ metadata: { name: 'data' }, spec: claimSpec({ resources: { requests: { storage } } }) }];
const secret = (type, stringData) => object('v1', 'Secret', { type, stringData });
const autoscaler = (spec) =>
  object('autoscaling/v2', 'HorizontalPodAutoscaler', {
    spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'a' }, ...spec },
  });
const budget = (spec) => object('policy/v1', 'PodDisruptionBudget', { spec });
const networkPolicy = (port) =>
  object('networking.k8s.io/v1', 'NetworkPolicy', { spec: { podSelector: {}, ingress: [{ ports: [{ port }] }] } });
const rolling = (rollingUpdate, type) => deployment({ strategy: { type, rollingUpdate } });
const mount = (name, mountPath = '/data') => ({ name, mountPath });

const POD = 'spec.template.spec';
const MAIN = `${POD}.containers[0]`;
const PATH = 'spec.rules[0].http.paths[0]';

export const CREATIONS = [
  [container({ ports: [{ name: 'http-2', containerPort: 65535, hostPort: 0 }] })],
  [container({ ports: [{ containerPort: 80 }, { containerPort: 80 }] })],
  [container({ ports: [{ containerPort: 70000 }] }), `${MAIN}.ports[0].containerPort`],
  [container({ ports: [{ containerPort: 0 }] }), `${MAIN}.ports[0].containerPort`],
  [container({ ports: [{ containerPort: 80, hostPort: -1 }] }), `${MAIN}.ports[0].hostPort`],
  ...['a-name-that-is-too-long', 'HTTP', '80', 'a--b'].map((name) => [
    container({ ports: [{ name, containerPort: 80 }] }),
    `${MAIN}.ports[0].name`,
  ]),
  [container({ ports: [80, 81].map((containerPort) => ({ name: 'a', containerPort })) }), `${MAIN}.ports[1].name`],
  [pod({ containers: ['a', 'b'].map((name) => main({ name, ports: [{ name: 'http', containerPort: 80 }] })) })],
  [container({ name: 'My_App' }), `${MAIN}.name`],
  [container({ image: undefined }), `${MAIN}.image`],
  [pod({ containers: [main(), main()] }), `${POD}.containers[1].name`],
  [pod({ initContainers: [main()] }), `${POD}.initContainers[0].name`],
  [pod({ initContainers: [{ name: 'init' }] }), `${POD}.initContainers[0].image`],
  [pod({ containers: [] }), `${POD}.containers`],
  [container({ env: [{ name: '1 odd.name' }, { name: 'A' }, { name: 'A' }] })],
  [container({ env: [{ name: 'A=B' }] }), `${MAIN}.env[0].name`],
  [container({ env: [{ name: 'A', value: '', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } }] })],
  [
    container({ env: [{ name: 'A', value: 'a', valueFrom: { secretKeyRef: { name: 'a', key: 'a' } } }] }),
    `${MAIN}.env[0].valueFrom`,
  ],
  [container({ env: [{ name: 'A', valueFrom: {} }] }), `${MAIN}.env[0].valueFrom`],
  [
    container({ env: [{ name: 'A', valueFrom: { secretKeyRef: { name: 'A', key: 'a' } } }] }),
    `${MAIN}.env[0].valueFrom.secretKeyRef.name`,
  ],
  [
    container({ env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'a', key: 'a b' } } }] }),
    `${MAIN}.env[0].valueFrom.configMapKeyRef.key`,
  ],
  [container({ envFrom: [{ secretRef: {} }] }), `${MAIN}.envFrom[0].secretRef.name`],
  [
    container({
      resources: { requests: { cpu: '1000m', memory: '1G' }, limits: { cpu: 1, memory: '1Gi', 'example.com/gpu': 1 } },
    }),
  ],
  [container({ resources: { requests: { cpu: '0.0009' }, limits: { cpu: '0.0001' } } })],
  [container({ resources: { requests: { cpu: 2 }, limits: { cpu: 1 } } }), `${MAIN}.resources.requests`],
  [container({ resources: { requests: { cpu: -1 } } }), `${MAIN}.resources.requests[cpu]`],
  [container({ resources: { limits: { gpu: 1 } } }), `${MAIN}.resources.limits[gpu]`],
  [
    container({
      readinessProbe: { httpGet: { port: 'http' }, successThreshold: 2 },
      livenessProbe: { grpc: { port: 1 }, successThreshold: 0 },
    }),
  ],
  [container({ readinessProbe: { httpGet: { port: '8080' } } }), `${MAIN}.readinessProbe.httpGet.port`],
  [container({ startupProbe: { tcpSocket: { port: 0 } } }), `${MAIN}.startupProbe.tcpSocket.port`],
  [container({ livenessProbe: { periodSeconds: 1 } }), `${MAIN}.livenessProbe`],
  [
    container({ livenessProbe: { exec: { command: ['a'] }, tcpSocket: { port: 1 } } }),
    `${MAIN}.livenessProbe.tcpSocket`,
  ],
  [
    container({ livenessProbe: { tcpSocket: { port: 1 }, successThreshold: 2 } }),
    `${MAIN}.livenessProbe.successThreshold`,
  ],
  [container({ livenessProbe: { tcpSocket: { port: 1 }, periodSeconds: -1 } }), `${MAIN}.livenessProbe.periodSeconds`],
  [pod({ volumes: [{ name: 'a' }], containers: [main({ volumeMounts: [mount('a'), mount('a', '/b')] })] })],
  [container({ volumeMounts: [mount('a')] }), `${MAIN}.volumeMounts[0].name`],
  [
    pod({ volumes: [{ name: 'a' }], containers: [main({ volumeMounts: [mount('a'), mount('a')] })] }),
    `${MAIN}.volumeMounts[1].mountPath`,
  ],
  [pod({ volumes: [{ name: 'a' }, { name: 'a' }] }), `${POD}.volumes[1].name`],
  [pod({ volumes: [{ name: 'a.b' }] }), `${POD}.volumes[0].name`],
  [pod({ volumes: [{ name: 'a', secret: {} }] }), `${POD}.volumes[0].secret.secretName`],
  [pod({ volumes: [{ name: 'a', configMap: {} }] }), `${POD}.volumes[0].configMap.name`],
  [pod({ serviceAccountName: '', hostname: '', tolerations: [{ operator: 'Exists' }, { key: 'a' }] })],
  [pod({ serviceAccountName: 'A' }), `${POD}.serviceAccountName`],
  [pod({ hostname: 'a.b' }), `${POD}.hostname`],
  [pod({ nodeSelector: { disk: 'very fast' } }), `${POD}.nodeSelector`],
  [pod({ tolerations: [{ key: 'a', operator: 'Exists', value: 'b' }] }), `${POD}.tolerations[0].operator`],
  [pod({ tolerations: [{ effect: 'NoSchedule' }] }), `${POD}.tolerations[0].operator`],
  [pod({ restartPolicy: 'Never' }), `${POD}.restartPolicy`],
  [
    deployment({ template: { ...template(), metadata: { labels: { app: 'a', b: 'c d' } } } }),
    'spec.template.metadata.labels',
    'spec.template.labels',
  ],
  [deployment({ minReadySeconds: -1 }), 'spec.minReadySeconds'],
  [deployment({ minReadySeconds: 600 }), 'spec.progressDeadlineSeconds'],
  [rolling({ maxSurge: 0 })],
  [rolling({ maxSurge: '0%', maxUnavailable: 0 }), 'spec.strategy.rollingUpdate.maxUnavailable'],
  [rolling({ maxSurge: '1' }), 'spec.strategy.rollingUpdate.maxSurge'],
  [rolling({ maxSurge: 1 }, 'Recreate'), 'spec.strategy.rollingUpdate'],
  [daemonSet({}, { containers: [main({ name: 'A' })] }), `${MAIN}.name`],
  [statefulSet({ volumeClaimTemplates: claims('1Gi') }, { containers: [main({ volumeMounts: [mount('data')] })] })],
  [statefulSet({}, { containers: [main({ ports: [{ containerPort: 70000 }] })] }), `${MAIN}.ports[0].containerPort`],
  [statefulSet({}, { containers: [main({ volumeMounts: [mount('data')] })] }), `${MAIN}.volumeMounts[0].name`],
  [statefulSet({}, {}, 'a.b'), 'metadata.name'],
  [object('v1', 'Pod', { spec: template().spec })],
  [object('v1', 'Pod', { spec: { containers: [{ name: 'a' }] } }), 'spec.containers[0].image'],
  [job({ activeDeadlineSeconds: 0, parallelism: 0 }, 'a'.repeat(63))],
  [job({ template: template() }), `${POD}.restartPolicy`],
  [job({ backoffLimit: -1 }), 'spec.backoffLimit'],
  [job({}, 'a'.repeat(64)), 'metadata.name', 'metadata.labels', 'spec.template.labels'],
  ...['*/90 0-23 1,31 JAN-DEC sun', '0 0 ? * 6', '@every 1h'].map((schedule) => [cronJob({ schedule })]),
  ...['* * * *', '0 * * * * *', '60 * * * *', '0 0 * * 7', 'daily'].map((schedule) => [
    cronJob({ schedule }),
    'spec.schedule',
  ]),
  [cronJob({}, 'a'.repeat(53)), 'metadata.name'],
  [cronJob({ jobTemplate: { spec: { template: template() } } }), `spec.jobTemplate.${POD}.restartPolicy`],
  [
    ports(
      { name: 'a-name-that-is-rather-long', port: 53, targetPort: 0 },
      { name: 'b', port: 53, protocol: 'UDP', targetPort: '' },
    ),
  ],
  [ports({ port: 70000, targetPort: 80 }), 'spec.ports[0].port'],
  [ports({ port: 80, targetPort: 70000 }), 'spec.ports[0].targetPort'],
  [ports({ port: 80, targetPort: '80' }), 'spec.ports[0].targetPort'],
  [ports({ port: 80, name: 'HTTP' }), 'spec.ports[0].name'],
  [ports({ port: 80, name: 'a' }, { port: 81 }), 'spec.ports[1].name'],
  [ports({ port: 80, name: 'a' }, { port: 81, name: 'a' }), 'spec.ports[1].name'],
  [ports({ port: 80, name: 'a' }, { port: 80, name: 'b' }), 'spec.ports[1]'],
  [ports({ port: 80, nodePort: 30001 }), 'spec.ports[0].nodePort'],
  [ports(), 'spec.ports'],
  [service({ clusterIP: 'None', ports: [] })],
  [service({ type: 'NodePort', clusterIP: 'None' }), 'spec.clusterIP', 'spec.clusterIPs[0]'],
  [service({ type: 'NodePort', ports: [{ port: 80, nodePort: 70000 }] }), 'spec.ports[0].nodePort'],
  [service({ type: 'ExternalName', externalName: 'example.com.', ports: [] })],
  [service({ type: 'ExternalName' }), 'spec.externalName'],
  [service({ selector: { app: 'a b' } }), 'spec.selector'],
  [service({}, '1st'), 'metadata.name'],
  [route({ path: undefined, pathType: 'ImplementationSpecific' }, '*.example.com')],
  [ingress({}), 'spec'],
  [route({}, 'Example.com'), 'spec.rules[0].host'],
  [route({}, '10.0.0.1'), 'spec.rules[0].host'],
  [route({ path: 'api' }), `${PATH}.path`],
  [route({ backend: { service: { name: 'web' } } }), `${PATH}.backend`],
  [route({ backend: { service: { name: 'web', port: { number: 70000 } } } }), `${PATH}.backend.service.port.number`],
  [route({ path: '/.a/..b' })],
  [route({ path: '/a//b', pathType: 'ImplementationSpecific' })],
  ...['/a//b', '/a/../b', '/a%2Fb', '/a/.'].map((path) => [route({ path }), `${PATH}.path`]),
  [route({ pathType: undefined }), `${PATH}.pathType`],
  [route({ backend: {} }), `${PATH}.backend`],
  [route({ backend: { ...backend, resource: { kind: 'Bucket', name: 'a' } } }), `${PATH}.backend`],
  [route({ backend: { resource: { kind: 'Bucket', name: 'a/b' } } }), `${PATH}.backend.resource.name`],
  [ingress({ rules: [{ http: { paths: [] } }] }), 'spec.rules[0].http.paths'],
  [ingress({ defaultBackend: backend, ingressClassName: 'No' }), 'spec.ingressClassName'],
  [ingress({ defaultBackend: backend, tls: [{ hosts: ['*.example.com'] }] })],
  [ingress({ defaultBackend: backend, tls: [{ hosts: ['a_b'] }] }), 'spec.tls[0].hosts[0]'],
  [ingress({ defaultBackend: backend, tls: [{ secretName: 'No' }] }), 'spec.tls[0].secretName'],
  [networkPolicy('http')],
  [networkPolicy(70000), 'spec.ingress[0].ports[0].port'],
  [claim()],
  [claim({ accessModes: [] }), 'spec.accessModes'],
  [claim({ resources: {} }), 'spec.resources.requests.storage', 'spec.resources[storage]'],
  [secret('kubernetes.io/tls', { 'tls.crt': '', 'tls.key': '' })],
  [secret('kubernetes.io/tls', { 'tls.crt': 'a' }), 'data[tls.key]'],
  [secret('kubernetes.io/dockerconfigjson', {}), 'data[.dockerconfigjson]'],
  [autoscaler({ maxReplicas: 1 })],
  [autoscaler({ minReplicas: 3, maxReplicas: 2 }), 'spec.maxReplicas'],
  [budget({ minAvailable: '50%' })],
  [budget({ minAvailable: 0, maxUnavailable: 1 }), 'spec'],
];

const relabelled = { selector: { matchLabels: { b: 'c' } }, template: { metadata: { labels: { b: 'c' } } } };
const withMain = (more) => ({ spec: { template: { spec: { containers: [main(more)] } } } });
const running = (more) => job({ template: once({ containers: [main(more)] }) });
const storageClass = object('storage.k8s.io/v1', 'StorageClass', { provisioner: 'example.com/disk' });

/** An object, a merge patch, and the fields as above. */
export const CHANGES = [
  [deployment(), withMain({ image: 'app:2' })],
  [deployment(), { spec: { selector: { matchExpressions: [] } } }],
  [deployment(), { spec: relabelled }, 'spec.selector'],
  [daemonSet(), { spec: relabelled }, 'spec.selector'],
  [statefulSet(), { spec: { podManagementPolicy: 'OrderedReady', replicas: 3, minReadySeconds: 1 } }],
  [statefulSet(), { spec: { podManagementPolicy: 'Parallel' } }, 'spec.podManagementPolicy', 'spec'],
  [statefulSet(), { spec: { serviceName: 'b' } }, 'spec.serviceName', 'spec'],
  [statefulSet({ volumeClaimTemplates: claims('1Gi') }), { spec: { volumeClaimTemplates: claims('1024Mi') } }],
  [
    statefulSet({ volumeClaimTemplates: claims('1Gi') }),
    { spec: { volumeClaimTemplates: claims('2Gi') } },
    'spec.volumeClaimTemplates',
    'spec',
  ],
  [job(), { spec: { parallelism: 2, completionMode: 'NonIndexed' } }],
  [job(), withMain({ imagePullPolicy: 'IfNotPresent', resources: {}, args: [] })],
  [running({ resources: { limits: { cpu: 0.5 } } }), withMain({ resources: { limits: { cpu: '500m' } } })],
  [job(), withMain({ image: 'app:2' }), 'spec.template'],
  [job(), withMain({ args: ['-v'] }), 'spec.template'],
  [running({ env: [{ name: 'A', value: 'a' }] }), withMain({ env: [{ name: 'A' }] }), 'spec.template'],
  [job({ suspend: true }), { spec: { template: { spec: { nodeSelector: { a: 'b' } } } } }],
  [cronJob(), { spec: { jobTemplate: withMain({ image: 'app:2' }) } }],
  [service(), { spec: { clusterIP: 'None' } }, 'spec.clusterIP', 'spec.clusterIPs[0]'],
  [service({ clusterIP: 'None' }), { spec: { ports: [{ port: 81 }] } }],
  [service({ type: 'NodePort' }), { spec: { type: 'ClusterIP' } }],
  [claim(), { spec: { volumeMode: 'Filesystem', storageClassName: 'fast' } }],
  [claim(), { spec: { accessModes: ['ReadWriteMany'] } }, 'spec.accessModes', 'spec'],
  [claim({ storageClassName: 'slow' }), { spec: { storageClassName: 'fast' } }, 'spec.storageClassName', 'spec'],
  [secret(), { type: 'Opaque', stringData: { a: 'b' } }],
  [secret(), { type: 'example.com/other' }, 'type'],
  [storageClass, { reclaimPolicy: 'Delete', allowVolumeExpansion: true }],
  [storageClass, { parameters: { a: 'b' } }, 'parameters'],
  [object('scheduling.k8s.io/v1', 'PriorityClass', { value: 1 }), { value: 2 }, 'value'],
];
