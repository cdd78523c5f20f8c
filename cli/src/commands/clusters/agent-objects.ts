// What installs an agent on its member. deploy/agent-chart makes the same.
import { digestOf } from '@flotilla/base';
import type { KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { type Kind, typeOf } from '@flotilla/kube/kind';

const METRICS_PORT = 9090;
const BOOTSTRAP_DIRECTORY = '/etc/flotilla';

export interface AgentInstall {
  readonly cluster: string;
  /** The text of the bootstrap file. */
  readonly bootstrap: string;
  readonly image: string;
  readonly namespace: string;
  readonly namespaces?: readonly string[];
  /** For the way to the gateway. */
  readonly proxyUrl?: string;
}

const agentNameOf = (cluster: string): string => `flotilla-agent-${cluster}`;

export const agentLabelsOf = (cluster: string) => ({
  'app.kubernetes.io/name': 'flotilla-agent',
  'app.kubernetes.io/instance': cluster,
});

const EVERYTHING = [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }];
const OWN_STATE = [
  { apiGroups: [''], resources: ['secrets'], verbs: ['get', 'list', 'watch', 'create', 'update', 'delete'] },
  { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['get', 'list', 'watch', 'create', 'update'] },
];

function podOf({ cluster, bootstrap, image, namespace, namespaces, proxyUrl }: AgentInstall) {
  const name = agentNameOf(cluster);
  const args = [
    'agent',
    `--bootstrap=${BOOTSTRAP_DIRECTORY}/bootstrap`,
    `--cluster-name=${cluster}`,
    `--agent-namespace=${namespace}`,
    `--metrics-port=${METRICS_PORT}`,
    ...(namespaces ? [`--namespaces=${namespaces.join()}`] : []),
  ];
  const container = {
    name: 'agent',
    image,
    args,
    env: [
      // The image's would keep the credentials on a disk that goes with the pod.
      { name: 'FLOTILLA_DATA_DIR', value: '' },
      { name: 'HTTPS_PROXY', valueFrom: { secretKeyRef: { name, key: 'proxy', optional: true } } },
    ],
    ports: [{ name: 'metrics', containerPort: METRICS_PORT }],
    livenessProbe: { httpGet: { path: '/livez', port: 'metrics' }, timeoutSeconds: 5, failureThreshold: 6 },
    terminationMessagePolicy: 'FallbackToLogsOnError',
    resources: { requests: { cpu: '50m', memory: '128Mi' } },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
    volumeMounts: [{ name: 'bootstrap', mountPath: BOOTSTRAP_DIRECTORY, readOnly: true }],
  };
  return {
    // The file is read at the start, so a new one needs a new pod.
    metadata: {
      labels: agentLabelsOf(cluster),
      annotations: { 'flotilla.dev/bootstrap-digest': digestOf([bootstrap, proxyUrl]) },
    },
    spec: {
      serviceAccountName: name,
      enableServiceLinks: false,
      securityContext: {
        runAsNonRoot: true,
        runAsUser: 1000,
        runAsGroup: 1000,
        fsGroup: 1000,
        seccompProfile: { type: 'RuntimeDefault' },
      },
      containers: [container],
      volumes: [{ name: 'bootstrap', secret: { secretName: name, defaultMode: 0o440 } }],
    },
  };
}

/** In the order in which they are created. */
export function agentObjects(install: AgentInstall): KubeObject[] {
  const { cluster, bootstrap, namespace, namespaces, proxyUrl } = install;
  const [name, labels] = [agentNameOf(cluster), agentLabelsOf(cluster)];
  const object = (kind: Kind, fields: object, home = namespace): KubeObject => ({
    ...typeOf(kind),
    metadata: { namespace: kind.namespaced ? home : undefined, name, labels },
    ...fields,
  });
  const grant = (role: Kind, binding: Kind, rules: readonly object[], home?: string) => [
    object(role, { rules }, home),
    object(
      binding,
      {
        roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: role.kind, name },
        subjects: [{ kind: 'ServiceAccount', namespace, name }],
      },
      home,
    ),
  ];
  const rights = namespaces
    ? [...new Set([namespace, ...namespaces])].flatMap((home) =>
        grant(builtIn.Role, builtIn.RoleBinding, namespaces.includes(home) ? EVERYTHING : OWN_STATE, home),
      )
    : grant(builtIn.ClusterRole, builtIn.ClusterRoleBinding, [
        ...EVERYTHING,
        { nonResourceURLs: ['*'], verbs: ['get'] },
      ]);
  return [
    { ...typeOf(builtIn.Namespace), metadata: { name: namespace } },
    object(builtIn.ServiceAccount, {}),
    ...rights,
    object(builtIn.Secret, { stringData: { bootstrap, proxy: proxyUrl } }),
    object(builtIn.Deployment, { spec: { replicas: 1, selector: { matchLabels: labels }, template: podOf(install) } }),
  ];
}
