import { FlotillaError } from '@flotilla/base';
import { formatYaml } from '@flotilla/base/json';
import { agentOf, CAPACITY_REFUSED, Cluster, isPull, MAX_CAPACITY_ANNOTATION } from '@flotilla/kinds/cluster';
import type { Bootstrap } from '@flotilla/kinds/join-token';
import { conditionOf, isConditionTrue } from '@flotilla/kube';
import { Api, poll } from '../../client/api.ts';
import { shellPath } from '../../terminal/shell.ts';
import { agentFailure, installAgent, describeAgentPod } from './agent-install.ts';
import { type AgentInstall, agentObjects } from './agent-objects.ts';
import {
  type BootstrapOptions,
  formatBootstrap,
  newBootstrap,
  revokeJoinTokensOf,
  storeJoinToken,
  writeBootstrap,
} from './bootstrap.ts';
import { checkJoin, describedBy, type JoinOptions } from './joining.ts';
import { revokeAccess } from './member-access.ts';
import { idOf, openMember } from './member.ts';

export interface PullOptions extends JoinOptions, BootstrapOptions {
  readonly image?: string;
  readonly agentNamespace: string;
  readonly namespaces?: readonly string[];
}

function installOf(cluster: string, bootstrap: Bootstrap, options: PullOptions): AgentInstall {
  const { image, agentNamespace: namespace, namespaces, proxyUrl } = options;
  const refuse = (message: string) => new FlotillaError('BadRequest', message);
  if (!image) {
    throw refuse("give --image, Flotilla's image in your registry, or -o FILE to run the agent outside a pod");
  }
  if (/^(localhost|127\.[\d.]+|\[::1\]):/.test(bootstrap.gateway) && !options.gateway) {
    throw refuse(
      `a pod cannot reach the gateway at ${bootstrap.gateway}: give --gateway, or -o FILE to run the agent on this machine`,
    );
  }
  return {
    cluster,
    bootstrap: formatBootstrap(bootstrap),
    image,
    namespace,
    namespaces,
    proxyUrl: proxyUrl === 'none' ? '' : proxyUrl,
  };
}

/** Waits for an agent other than the one that the cluster had. */
async function awaitAgent(control: Api, member: Api, before: Cluster, waitMs: number, since: number): Promise<void> {
  const { name } = before.metadata;
  const notReady = (why: string) =>
    new FlotillaError('ServiceUnavailable', `cluster "${name}" has an agent, but is not ready: ${why}`);
  const ready = await poll(waitMs, async () => {
    const cluster = (await control.get(Cluster, { name })) ?? before;
    const { enrollment, version } = agentOf(cluster) ?? {};
    if (version && enrollment !== before.status?.agent?.enrollment && isConditionTrue(cluster, 'Ready')) return cluster;
    const failure = await agentFailure(member, name, since);
    if (failure) throw notReady(failure);
    return undefined;
  });
  if (!ready) throw notReady(await describeAgentPod(member, name));
  const capacity = conditionOf(ready, 'CapacityKnown');
  if (capacity?.reason === CAPACITY_REFUSED) console.error(`warning: ${capacity.message}`);
}

export async function joinForPull(name: string, options: PullOptions): Promise<void> {
  const { output, clusterKubeconfig, clusterContext, replace = false, maxCapacity, ttl, wait } = options;
  const control = await Api.open(options);
  const member = (clusterKubeconfig ?? clusterContext) === undefined ? undefined : await openMember(options);
  const id = member && (await idOf(member));
  // A token that was lost, or has expired, is replaced with no more ado.
  const { existing } = await checkJoin(control, name, id, (one) => replace || (isPull(one) && !agentOf(one)));
  const bootstrap = await newBootstrap(control, options, name);
  // A new agent gets no more rights than the last, unless it is told to.
  const { namespaces = existing?.status?.agent?.namespaces } = options;
  const install = output === undefined ? installOf(name, bootstrap, { ...options, namespaces }) : undefined;

  const { metadata, spec } = describedBy(name, options);
  const draft = {
    metadata: { ...metadata, annotations: maxCapacity ? { [MAX_CAPACITY_ANNOTATION]: maxCapacity } : undefined },
    spec: { ...spec, id },
  };
  const asNew = { ...draft, spec: { ...draft.spec, syncMode: 'Pull' } };
  // What will be refused must leave nothing behind.
  if (!existing) await control.create(Cluster, asNew, { dryRun: true });
  if (member && install) await installAgent(member, install, { dryRun: true });
  if (output !== undefined) await writeBootstrap(output, bootstrap);
  // A Push cluster keeps its mode until the agent has arrived.
  const cluster = await (existing ? control.patch(Cluster, { name }, draft) : control.create(Cluster, asNew));
  if (existing) await revokeJoinTokensOf(control, name);
  await storeJoinToken(control, bootstrap, { cluster: name, usesLeft: 1, expiresAt: Date.now() + ttl }, cluster);

  if (existing && !isPull(existing) && !(member && install && wait > 0)) {
    console.error(
      `note: once its agent has joined, delete the account karmada-${name} in the member's karmada-cluster`,
    );
  }
  if (!install) {
    const file = output === '-' ? 'FILE' : shellPath(output ?? '');
    console.error(`cluster "${name}" waits for its agent. Beside the member, run:`);
    console.error(`  flotilla agent --bootstrap ${file} --cluster-kubeconfig KUBECONFIG --data-dir DIR`);
  } else if (!member) {
    process.stdout.write(agentObjects(install).map(formatYaml).join('---\n'));
    console.error(`cluster "${name}" waits for its agent. Apply this manifest to the member.`);
  } else {
    const since = Date.now();
    await installAgent(member, install);
    if (wait > 0) await awaitAgent(control, member, cluster, wait, since);
    if (wait > 0 && existing) await revokeAccess(member, name);
    console.log(
      wait > 0
        ? `cluster "${name}" has joined, and is ready`
        : `cluster "${name}" waits for its agent, which is installed`,
    );
  }
}
