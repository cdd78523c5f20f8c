import { join } from 'node:path';
import { CONSOLE_USER } from '@flotilla/auth';
import { FlotillaError, retryingRaces } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { Cluster } from '@flotilla/kinds/cluster';
import { builtIn } from '@flotilla/kube/built-in';
import { admit, typeOf } from '@flotilla/kube/kind';
import type { Runtime } from '@flotilla/runtime/process';
import { type SimulatedMember, startSimulatedMember } from '@flotilla/simulated-member';
import { create, type Objects, put } from '@flotilla/store';
import { localUrl, writeKubeconfig } from '../kubeconfig.ts';
import type { Lifetime } from '../../process/lifetime.ts';

export interface MemberSpec {
  readonly name: string;
  readonly nodes: number;
  /** Of its Cluster, when that is first made. */
  readonly spec: Cluster['spec'];
}

export const MEMBERS: readonly MemberSpec[] = [
  { name: 'member1', nodes: 2, spec: { syncMode: 'Push' } },
  { name: 'member2', nodes: 3, spec: { syncMode: 'Push' } },
  { name: 'member3', nodes: 4, spec: { syncMode: 'Push' } },
];
const SIMULATED = 'flotilla.dev/simulated';

/** What a real member's administrator would grant, so that the console's link shows pods, events and logs. */
function letConsoleLook(objects: Objects): Promise<unknown> {
  const { ClusterRole, ClusterRoleBinding } = builtIn;
  const [metadata, apiGroup] = [{ name: 'flotilla-console' }, 'rbac.authorization.k8s.io'];
  const rules = [{ apiGroups: [''], resources: ['pods', 'pods/log', 'events', 'nodes'], verbs: ['get', 'list'] }];
  const bindingTo = (role: string) =>
    create(ClusterRoleBinding, {
      ...typeOf(ClusterRoleBinding),
      metadata: { name: `${metadata.name}:${role}` },
      roleRef: { apiGroup, kind: ClusterRole.kind, name: role },
      subjects: [{ apiGroup, kind: 'User', name: CONSOLE_USER }],
    });
  const role = create(ClusterRole, { ...typeOf(ClusterRole), metadata, rules });
  return objects.commit([role, bindingTo(metadata.name), bindingTo('view')]);
}

/** Registers a simulated member as a user would a real one. Its address and credentials are new at each start. */
function joinSimulated(
  objects: Objects,
  { name, spec }: MemberSpec,
  { server, ca, token }: SimulatedMember['endpoint'],
): Promise<unknown> {
  const secretRef = { namespace: 'karmada-cluster', name: `simulated-${name}` };
  return retryingRaces(async () => {
    const [cluster, secret] = await Promise.all([
      objects.get(Cluster, { name }),
      objects.get(builtIn.Secret, secretRef),
    ]);
    if (cluster && own(cluster.metadata.labels, SIMULATED) !== 'true') {
      throw new FlotillaError('BadRequest', `cluster "${name}" is a real one: give the demo a --data-dir of its own`);
    }
    const base = cluster ?? admit(Cluster, { metadata: { name, labels: { [SIMULATED]: 'true' } }, spec }).object;
    if (spec.syncMode === 'Pull') return cluster ?? objects.write(create(Cluster, base));
    const data = { caBundle: btoa(ca), token: btoa(token) };
    return objects.commit([
      put(builtIn.Secret, secret, { ...typeOf(builtIn.Secret), metadata: secretRef, ...secret, data }),
      put(Cluster, cluster, { ...base, spec: { ...base.spec, syncMode: 'Push', apiEndpoint: server, secretRef } }),
    ]);
  });
}

export interface MembersOptions {
  readonly dataDir: string;
  readonly host: string;
  /** The name by which the executor reaches them, if not `host`. */
  readonly hostname?: string;
  /** They take this port and the next two, or with 0 any that are free. */
  readonly firstPort: number;
}

export const membersConfigPath = (dataDir: string): string => join(dataDir, 'members.kubeconfig');

/** A cluster is known by the uid of its kube-system, and an agent must find the same one after a restart. */
const identityOf = (name: string) => ({
  ...typeOf(builtIn.Namespace),
  metadata: { name: 'kube-system', uid: `simulated-${name}`, resourceVersion: '1' },
});

/** Starts simulated members, joins them, and writes a kubeconfig with a context for each. */
export async function startMembers(
  { defer }: Lifetime,
  runtime: Runtime,
  options: MembersOptions,
  specs = MEMBERS,
): Promise<Map<string, SimulatedMember>> {
  const { dataDir, host, hostname, firstPort } = options;
  const members = new Map<string, SimulatedMember>();
  for (const one of specs) {
    const { name, nodes, spec } = one;
    const address = { host, port: firstPort && firstPort + members.size };
    const member = await startSimulatedMember(runtime, runtime.log.child({ simulated: name }), {
      nodes,
      address,
      hostname,
      objects: spec.syncMode === 'Pull' ? [identityOf(name)] : [],
      podNetwork: members.size + 1,
    });
    // The control plane goes first, or it would see its members fail.
    defer(() => runtime.stop().then(() => member.runtime.stop()));
    members.set(name, member);
    await letConsoleLook(member.runtime.objects);
    await joinSimulated(runtime.objects, one, member.endpoint);
  }
  const contexts = [...members].map(
    ([name, { endpoint, port }]) => [name, { ...endpoint, server: localUrl({ host, port }) }] as const,
  );
  await writeKubeconfig(membersConfigPath(dataDir), Object.fromEntries(contexts));
  return members;
}
