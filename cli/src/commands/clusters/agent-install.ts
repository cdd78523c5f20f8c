// Puts an agent on its member, takes it off, and says why it does not run.
import { ignoring } from '@flotilla/base';
import { listAt, stringAt } from '@flotilla/base/json';
import { AGENT_LABEL } from '@flotilla/kinds/cluster';
import { formatLabelSelector, type KubeObject, type StringMap } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import { pathOf } from '@flotilla/kube-client';
import { type Api, poll } from '../../client/api.ts';
import { withQuery } from '../../client/query.ts';
import { type AgentInstall, agentLabelsOf, agentObjects } from './agent-objects.ts';

const STOP_TIMEOUT_MS = 60_000;
const PERMANENT_FAILURES = [
  'ErrImagePull',
  'ImagePullBackOff',
  'ErrImageNeverPull',
  'InvalidImageName',
  'CreateContainerConfigError',
];

async function labelled(member: Api, kind: Kind, matchLabels: StringMap): Promise<readonly KubeObject[]> {
  const path = withQuery(pathOf(kind), { labelSelector: formatLabelSelector({ matchLabels }) });
  return listAt(await member.request('GET', path), 'items') as KubeObject[];
}

async function removeLabelled(member: Api, kinds: readonly Kind[], labels: StringMap): Promise<void> {
  for (const kind of kinds) {
    for (const { metadata } of await labelled(member, kind, labels)) await member.remove(kind, metadata);
  }
}

const RIGHTS = [builtIn.ClusterRoleBinding, builtIn.ClusterRole, builtIn.RoleBinding, builtIn.Role];

export async function installAgent(member: Api, install: AgentInstall, { dryRun = false } = {}): Promise<void> {
  const earlier = await labelled(member, builtIn.Deployment, agentLabelsOf(install.cluster));
  if (!dryRun && earlier.some(({ metadata }) => metadata.namespace !== install.namespace)) {
    await removeAgent(member, install.cluster);
  }
  // An earlier agent may have had more rights than this one is to have.
  if (!dryRun) await removeLabelled(member, RIGHTS, agentLabelsOf(install.cluster));
  for (const object of agentObjects(install)) {
    const path = `${pathOf(builtIn[object.kind as keyof typeof builtIn], object.metadata)}?fieldManager=flotilla-join&force=true`;
    const applying = member.request(
      'PATCH',
      dryRun ? `${path}&dryRun=All` : path,
      object,
      'application/apply-patch+yaml',
    );
    // In a dry run, the agent's own namespace has not been made.
    await (dryRun && object.metadata.namespace === install.namespace ? applying.catch(ignoring('NotFound')) : applying);
  }
}

/** Its namespace stays, since it may hold other things. */
export async function removeAgent(member: Api, cluster: string): Promise<void> {
  const labels = agentLabelsOf(cluster);
  await removeLabelled(member, [builtIn.Deployment], labels);
  // Or it would save its state again.
  await poll(STOP_TIMEOUT_MS, async () => (await labelled(member, builtIn.Pod, labels)).length === 0);
  await removeLabelled(member, [...RIGHTS, builtIn.Secret, builtIn.ServiceAccount], labels);
  await removeLabelled(member, [builtIn.Secret, builtIn.Lease], { [AGENT_LABEL]: cluster });
}

const lastLineOf = (text: string) => text.trim().split('\n').at(-1) ?? '';

async function newestPodOf(member: Api, cluster: string): Promise<KubeObject | undefined> {
  const pods = await labelled(member, builtIn.Pod, agentLabelsOf(cluster));
  const createdAt = ({ metadata }: KubeObject) => Date.parse(metadata.creationTimestamp ?? '');
  return pods.toSorted((a, b) => createdAt(b) - createdAt(a))[0];
}

/** Only what waiting will not cure. */
export async function agentFailure(member: Api, cluster: string, since: number): Promise<string | undefined> {
  const pod = await newestPodOf(member, cluster);
  if (!pod || Date.parse(pod.metadata.creationTimestamp ?? '') < since - 1000) return undefined;
  const [container] = listAt(pod, 'status', 'containerStatuses');
  const [reason = '', message = ''] = ['reason', 'message'].map((field) =>
    stringAt(container, 'state', 'waiting', field),
  );
  if (PERMANENT_FAILURES.includes(reason)) return `its pod cannot start: ${reason}: ${message}`;
  const terminationMessage = stringAt(container, 'lastState', 'terminated', 'message');
  return terminationMessage && `its agent has stopped: ${lastLineOf(terminationMessage)}`;
}

export async function describeAgentPod(member: Api, cluster: string): Promise<string> {
  const pod = await newestPodOf(member, cluster);
  if (!pod) return 'the agent has no pod';
  const log = await member
    .request('GET', `${pathOf(builtIn.Pod, pod.metadata)}/log?tailLines=1`)
    .catch(() => undefined);
  return typeof log === 'string' && log
    ? `its agent says: ${lastLineOf(log)}`
    : `its pod is ${stringAt(pod, 'status', 'phase') ?? ''}`;
}
