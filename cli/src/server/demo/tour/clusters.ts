// The tour's own clusters. They are tainted, so that the examples find member1 to member3 empty and go nowhere else.
import { Cluster, AGENT_NAMESPACE } from '@flotilla/kinds/cluster';
import { joinTokenSecret, newJoinToken } from '@flotilla/kinds/join-token';
import { controllerReference, withMetadata } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Runtime } from '@flotilla/runtime/process';
import { create } from '@flotilla/store';
import { runAgentIn } from '../../../agent/start.ts';
import type { Lifetime } from '../../../process/lifetime.ts';
import { openCredentials } from '../../credentials.ts';
import { type MemberSpec, membersConfigPath } from '../members.ts';

const JOIN_TIMEOUT_MS = 600_000;
const EDGE = 'edge';
const taints = [{ key: 'tour', effect: 'NoSchedule' }] as const;

export const TOUR_MEMBERS: readonly MemberSpec[] = [
  { name: 'east', nodes: 2, spec: { syncMode: 'Push', region: 'us-east', taints } },
  { name: 'west', nodes: 2, spec: { syncMode: 'Push', region: 'us-west', taints } },
  { name: EDGE, nodes: 1, spec: { syncMode: 'Pull', taints } },
];

export interface AgentSettings {
  readonly dataDir: string;
  readonly gateway: string;
}

/** Runs the agent of the Pull cluster in this process. It joins anew at each start, since its member starts empty. */
export async function runEdgeAgent(lifetime: Lifetime, runtime: Runtime, { dataDir, gateway }: AgentSettings) {
  const { objects, clock, log } = runtime;
  const [token, { authorities }] = [newJoinToken(), await openCredentials(dataDir)];
  const cluster = (await objects.get(Cluster, { name: EDGE })) as Cluster;
  const secret = joinTokenSecret(token, { cluster: EDGE, usesLeft: 1, expiresAt: clock.now() + JOIN_TIMEOUT_MS });
  await objects.write(
    create(builtIn.Secret, withMetadata(secret, { ownerReferences: [controllerReference(cluster)] })),
  );
  await runAgentIn(
    lifetime,
    log.child({ agent: EDGE }),
    { cluster: EDGE, bootstrap: { gateway, token, ca: authorities.bundle } },
    { clusterKubeconfig: membersConfigPath(dataDir), clusterContext: EDGE, agentNamespace: AGENT_NAMESPACE },
  );
}
