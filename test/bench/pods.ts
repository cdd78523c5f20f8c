// Pods as a real cluster has them. Each is worked out from its number, so the members need not hold them.
import { createHash } from 'node:crypto';

const [REPLICAS, APPS_IN_NAMESPACE] = [5, 10];
const hashOf = (text) => createHash('sha512').update(text).digest('hex');
const uidFrom = (hex) => hex.slice(0, 32).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
const padded = (number) => String(number).padStart(4, '0');
const CONDITIONS = ['PodReadyToStartContainers', 'Initialized', 'Ready', 'ContainersReady', 'PodScheduled'];
const MANAGED_FIELDS = ['kube-controller-manager', 'kubelet'].map((manager) => ({
  manager,
  operation: 'Update',
  fieldsType: 'FieldsV1',
  fieldsV1: Object.fromEntries(CONDITIONS.map((type) => [`k:{"type":"${type}"}`, { 'f:status': {}, 'f:type': {} }])),
}));

function containerOf(name, seed, mount) {
  const probe = (path) => ({
    httpGet: { path, port: 8080, scheme: 'HTTP' },
    periodSeconds: 10,
    timeoutSeconds: 1,
    failureThreshold: 3,
  });
  return {
    name,
    image: `registry.example.com/shop/${name}:${seed.slice(0, 12)}`,
    ports: [{ name: 'http', containerPort: 8080, protocol: 'TCP' }],
    env: ['DATABASE_HOST', 'QUEUE_URL', 'TRACE_ENDPOINT'].map((key, at) => ({
      name: key,
      value: `${seed.slice(at * 10, at * 10 + 10)}.svc`,
    })),
    resources: { limits: { memory: '512Mi' }, requests: { cpu: '10m', memory: '16Mi' } },
    volumeMounts: [{ name: mount, readOnly: true, mountPath: '/var/run/secrets/kubernetes.io/serviceaccount' }],
    readinessProbe: probe('/readyz'),
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
    imagePullPolicy: 'IfNotPresent',
  };
}

/** Every cluster has one pod with `canary`. One pod in five has a label of its own, as a StatefulSet's do. */
export function podOf(cluster, index) {
  const group = Math.floor(index / REPLICAS);
  const [app, own, shared] = [`app-${padded(group)}`, hashOf(`${cluster}/${index}`), hashOf(`${cluster} ${group}`)];
  const [owner, mount] = [`${app}-${shared.slice(0, 10)}`, `kube-api-access-${own.slice(5, 10)}`];
  const name = `${owner}-${own.slice(0, 4)}${index % REPLICAS}`;
  const timeAt = (seconds) =>
    new Date(1.7e12 + parseInt(own.slice(10, 16), 16) * 1000 + seconds * 1000).toISOString().replace('.000', '');
  const [node, podIP] = [parseInt(own.slice(16, 18), 16) % 50, `10.${cluster}.${index >> 8}.${index & 255}`];
  const containers = [containerOf(app, shared, mount), containerOf('proxy', hashOf('proxy'), mount)];
  const labels = {
    app,
    tier: ['web', 'worker', 'batch', 'data'][group % 4],
    'pod-template-hash': shared.slice(0, 10),
    'app.kubernetes.io/managed-by': 'Helm',
    ...(group % 5 === 0 && { 'statefulset.kubernetes.io/pod-name': name }),
    ...(index === 7 && { canary: 'true' }),
  };
  const sources = [
    { serviceAccountToken: { expirationSeconds: 3607, path: 'token' } },
    { configMap: { name: 'kube-root-ca.crt' } },
  ];
  return {
    metadata: {
      namespace: `team-${padded(Math.floor(group / APPS_IN_NAMESPACE))}`,
      name,
      generateName: `${owner}-`,
      uid: uidFrom(own.slice(20)),
      resourceVersion: String(1_000_000 + index),
      creationTimestamp: timeAt(0),
      labels,
      annotations: { 'checksum/config': shared.slice(64), 'prometheus.io/scrape': 'true' },
      ownerReferences: [
        { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: owner, uid: uidFrom(shared.slice(10)), controller: true },
      ],
      managedFields: MANAGED_FIELDS,
    },
    spec: {
      containers,
      volumes: [{ name: mount, projected: { defaultMode: 420, sources } }],
      nodeName: `ip-172-16-${cluster}-${node}.compute.internal`,
      serviceAccountName: app,
      restartPolicy: 'Always',
      dnsPolicy: 'ClusterFirst',
      schedulerName: 'default-scheduler',
      terminationGracePeriodSeconds: 30,
      tolerations: ['not-ready', 'unreachable'].map((key) => ({
        key: `node.kubernetes.io/${key}`,
        operator: 'Exists',
        effect: 'NoExecute',
        tolerationSeconds: 300,
      })),
    },
    status: {
      phase: 'Running',
      conditions: CONDITIONS.map((type, at) => ({
        type,
        status: 'True',
        lastProbeTime: null,
        lastTransitionTime: timeAt(at * 3),
      })),
      hostIP: `172.16.${cluster}.${node}`,
      podIP,
      podIPs: [{ ip: podIP }],
      startTime: timeAt(1),
      qosClass: 'Burstable',
      containerStatuses: containers.map((container, at) => ({
        name: container.name,
        image: container.image,
        imageID: `${container.image.split(':')[0]}@sha256:${hashOf(container.image).slice(0, 64)}`,
        containerID: `containerd://${hashOf(own + at).slice(0, 64)}`,
        state: { running: { startedAt: timeAt(5 + at) } },
        ready: true,
        started: true,
        restartCount: index % 3,
      })),
    },
  };
}
