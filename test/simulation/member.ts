// As much of a Kubernetes API server as the executor and the agent use, with no socket.
import { FlotillaError, Notifier } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import { AGENT_NAMESPACE } from '@flotilla/kinds/cluster';
import { Mark } from '@flotilla/kinds/work';
import { keyOf, withMetadata } from '@flotilla/kube';

const TIMEOUT_MS = 30_000;
const MOMENT_MS = 1000;
const KINDS = {
  namespaces: ['v1', 'Namespace'],
  configmaps: ['v1', 'ConfigMap'],
  secrets: ['v1', 'Secret'],
  nodes: ['v1', 'Node'],
  pods: ['v1', 'Pod'],
  resourcequotas: ['v1', 'ResourceQuota'],
  services: ['v1', 'Service'],
  endpointslices: ['discovery.k8s.io/v1', 'EndpointSlice'],
  serviceexports: ['multicluster.x-k8s.io/v1alpha1', 'ServiceExport'],
  serviceimports: ['multicluster.x-k8s.io/v1alpha1', 'ServiceImport'],
  deployments: ['apps/v1', 'Deployment'],
  horizontalpodautoscalers: ['autoscaling/v2', 'HorizontalPodAutoscaler'],
  jobs: ['batch/v1', 'Job'],
  clusterroles: ['rbac.authorization.k8s.io/v1', 'ClusterRole'],
  leases: ['coordination.k8s.io/v1', 'Lease'],
};
const PATH = /^\/apis?(?:\/[a-z][-.\w]+)??\/v\d\w*(?:\/namespaces\/([^/]+)(?=\/))?\/(\w+)(?:\/([^/]+))?$/;

function groupOf(name, version) {
  const resources = Object.entries(KINDS)
    .filter(([, [apiVersion]]) => apiVersion === (name ? `${name}/${version}` : version))
    .map(([resource, [, kind]]) => ({ resource, responseKind: { kind } }));
  return { metadata: { name }, versions: [{ version, resources }] };
}
const discoveryOf = (...items) => ({ kind: 'APIGroupDiscoveryList', items });
const FIXED = {
  '/readyz': 'ok',
  '/version': { gitVersion: 'v1.34.0' },
  '/api': discoveryOf(groupOf('', 'v1')),
  '/apis': discoveryOf(
    groupOf('apps', 'v1'),
    groupOf('autoscaling', 'v2'),
    groupOf('batch', 'v1'),
    groupOf('rbac.authorization.k8s.io', 'v1'),
    groupOf('discovery.k8s.io', 'v1'),
    groupOf('multicluster.x-k8s.io', 'v1alpha1'),
  ),
};

function isListed(plural, { metadata: { namespace, labels } }, query, askedFor = namespace) {
  if (askedFor !== namespace) return false;
  if (['endpointslices', 'serviceexports'].includes(plural) && !new URLSearchParams(query).has('labelSelector')) {
    return true;
  }
  const [key, value] = (new URLSearchParams(query).get('labelSelector') ?? `${Mark.managed}=true`).split('=');
  return plural === 'nodes' || plural === 'resourcequotas' || labels?.[key] === value;
}

export class Member {
  isDown = false;
  /** Its agents cannot reach the gateway. */
  isCutOff = false;
  /** The resources that can no longer be listed, and whose watches say nothing more. */
  readonly unwatchable = new Set();
  /** Its metrics APIs fail, though it is Ready. */
  hidesMetrics = false;
  /** How long a create takes to reach it. */
  createsLateByMs = 0;
  /** The uids of the objects whose creates took more than a moment. */
  readonly lateCopies = new Set();
  /** The URLs that the autoscaler has asked for. */
  readonly reads = [];
  /** For each resource, how many watches have been opened. */
  readonly watchCounts = Object.fromEntries(Object.keys(KINDS).map((plural) => [plural, 0]));
  /** Is told of each deletion that the control plane asks for. */
  onDelete = () => undefined;
  /** Is told of each object that is stored. */
  onPut = () => undefined;
  /** Every change. Its length is the resourceVersion. */
  readonly log = [];
  readonly #objects = Object.fromEntries(Object.keys(KINDS).map((plural) => [plural, new Map()]));
  readonly #changed = new Notifier();

  constructor(
    readonly name,
    private readonly time,
    private readonly chance,
  ) {
    const status = { allocatable: { cpu: '64', pods: '500' }, conditions: [{ type: 'Ready', status: 'True' }] };
    this.put('nodes', { apiVersion: 'v1', kind: 'Node', metadata: { name: 'node' }, status });
  }

  list(plural) {
    return [...this.#objects[plural].values()];
  }

  put(plural, draft) {
    const stored = this.#objects[plural].get(keyOf(draft.metadata));
    const isNewSpec = !jsonEqual(stored?.spec, draft.spec);
    const object = withMetadata(draft, {
      uid: stored?.metadata.uid ?? this.chance.uid(),
      generation: (stored?.metadata.generation ?? 0) + Number(isNewSpec),
      resourceVersion: plural === 'leases' ? this.chance.uid() : String(this.log.length + 1),
    });
    this.#objects[plural].set(keyOf(object.metadata), object);
    this.onPut(object);
    // Leases are renewed at rest too, and nothing watches them.
    if (plural !== 'leases') this.#record(plural, 'MODIFIED', object);
    if (plural === 'deployments' && isNewSpec) {
      this.time.after(this.chance.between(0, 2000), () => this.#rollOut(object));
    }
    return object;
  }

  remove(plural, object) {
    this.#objects[plural].delete(keyOf(object.metadata));
    this.#record(plural, 'DELETED', withMetadata(object, { resourceVersion: String(this.log.length + 1) }));
  }

  setReady(copy, count) {
    this.put('deployments', { ...copy, status: { ...copy.status, readyReplicas: count, availableReplicas: count } });
  }

  /** `onSend` is told of each request as it leaves the client. */
  connect(network, clock, onSend) {
    const request = (method, url, { body, signal }) => {
      onSend?.(method, url);
      const [sentAt, isCreate] = [this.time.now(), method === 'POST'];
      const serve = () => {
        const result = this.serve(method, url, body);
        if (isCreate && this.time.now() > sentAt + MOMENT_MS) this.lateCopies.add(result.metadata.uid);
        return result;
      };
      const lateByMs = isCreate ? this.createsLateByMs : 0;
      return network.call(clock, serve, { to: this.name, timeout: TIMEOUT_MS, signal, lateByMs });
    };
    return {
      request,
      stream: (url, timeout, signal) => network.stream(clock, this.watch(url, signal), { from: this.name, timeout }),
      useToken: () => undefined,
      reconnect: async () => undefined,
      close: async () => undefined,
    };
  }

  serve(method, url, body) {
    if (this.isDown) throw new FlotillaError('ServiceUnavailable', `${this.name} is down`);
    const [path, query] = url.split('?');
    if (FIXED[path]) return FIXED[path];
    const [, namespace, plural, name = body?.metadata?.name] = PATH.exec(path);
    if (!name) {
      if (this.unwatchable.has(plural)) throw new FlotillaError('ServiceUnavailable', `${plural} cannot be listed`);
      const [apiVersion, kind] = KINDS[plural];
      const items = this.list(plural).filter((object) => isListed(plural, object, query, namespace));
      return { apiVersion, kind: `${kind}List`, metadata: { resourceVersion: String(this.log.length) }, items };
    }

    const stored = this.#objects[plural].get(keyOf({ namespace, name }));
    if (method === 'POST') {
      if (stored) throw new FlotillaError('AlreadyExists', `${name} exists`);
      if (namespace && !this.#objects.namespaces.has(namespace)) throw new FlotillaError('NotFound', 'no namespace');
      return this.put(plural, body);
    }
    if (!stored) throw new FlotillaError('NotFound', `${name} does not exist`);
    if (method === 'GET') return stored;
    const { resourceVersion = stored.metadata.resourceVersion } = body?.preconditions ?? body?.metadata ?? {};
    if (resourceVersion !== stored.metadata.resourceVersion) throw new FlotillaError('Conflict', `${name} has changed`);
    if (method === 'PUT') {
      const { managedFields } = stored.metadata;
      return this.put(plural, withMetadata({ ...body, status: stored.status }, { managedFields }));
    }
    if (method !== 'DELETE') throw new Error(`the simulated member does not serve ${method}`);
    if (namespace !== AGENT_NAMESPACE) this.onDelete(stored);
    this.remove(plural, stored);
    return {};
  }

  async *watch(url, signal) {
    const [path, query] = url.split('?');
    const [, namespace, plural] = PATH.exec(path);
    const parameters = new URLSearchParams(query);
    this.watchCounts[plural]++;
    let isOver = false;
    this.time.after(Number(parameters.get('timeoutSeconds')) * 1000, () => {
      isOver = true;
      this.#changed.notify();
    });
    for (let seen = Number(parameters.get('resourceVersion')); ; seen++) {
      await this.#changed.until(() => isOver || (this.log.length > seen && !this.unwatchable.has(plural)), signal);
      if (this.unwatchable.has(plural)) throw new FlotillaError('ServiceUnavailable', 'the watch went silent');
      if (this.isDown) throw new FlotillaError('ServiceUnavailable', `${this.name} is down`);
      const event = this.log[seen];
      if (!event) return;
      if (event.plural === plural && isListed(plural, event.object, query, namespace)) yield event;
    }
  }

  #record(plural, type, object) {
    this.log.push({ plural, type, object });
    this.#changed.notify();
  }

  #rollOut({ metadata }) {
    const object = this.#objects.deployments.get(keyOf(metadata));
    if (object?.metadata.uid !== metadata.uid || object.metadata.generation !== metadata.generation) return;
    const { replicas } = object.spec;
    const ready = object.spec.template.spec.containers[0].image.endsWith('broken') ? 0 : replicas;
    const counts = { replicas, updatedReplicas: replicas, readyReplicas: ready, availableReplicas: ready };
    this.put('deployments', { ...object, status: { observedGeneration: metadata.generation, ...counts } });
  }
}
