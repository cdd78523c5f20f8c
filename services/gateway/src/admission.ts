// Which agents may have a session.
import type { AgentAuthority, AgentIdentity } from '@flotilla/auth';
import { FlotillaError, timestamp } from '@flotilla/base';
import { awaitsApproval, type Cluster, isPull } from '@flotilla/kinds/cluster';
import { uidOf } from '@flotilla/kube';
import type { Authenticate } from '@flotilla/rpc';

export const agentAuthenticator =
  (authority: AgentAuthority): Authenticate =>
  ({ certificate }) => {
    const agent = certificate && authority.identify(certificate);
    return agent
      ? Promise.resolve({ name: `flotilla:agent:${agent.cluster}`, groups: [], agent })
      : Promise.reject(
          new FlotillaError('Unauthorized', "the certificate has expired, or is not an agent's of this control plane"),
        );
  };

/** A dismissed agent forgets its Works. One that is refused keeps to them, since the control plane may have lost its data. */
export type Objection = { readonly dismissal: string } | { readonly refusal: FlotillaError };

export function objectionTo(agent: AgentIdentity, cluster: Cluster | undefined, now: number): Objection | undefined {
  const refuse = (message: string) => ({ refusal: new FlotillaError('Forbidden', message) });
  const subject = `cluster "${agent.cluster}"`;
  if (now >= agent.expiresAt) return refuse(`the certificate expired at ${timestamp(agent.expiresAt)}`);
  if (!cluster || uidOf(cluster) !== agent.uid) {
    return refuse(`the control plane does not have the ${subject} that this agent joined`);
  }
  if (!isPull(cluster)) return { dismissal: `${subject} is in Push mode` };
  const { enrollment } = cluster.status?.agent ?? {};
  if (!enrollment) return refuse(`${subject} has no record of this agent`);
  if (enrollment !== agent.enrollment) return { dismissal: `${subject} has another agent` };
  return awaitsApproval(cluster) ? refuse(`${subject} waits for: flotilla accept ${agent.cluster}`) : undefined;
}

const VERSION = /^(\d{1,4})\.(\d{1,4})\.\d{1,4}(-[\w.]{1,32})?$/;

/** An agent of a later minor version may report what this one cannot store. Any earlier one is served. */
export function checkVersion(agent: string, own: string): void {
  const [theirs = NaN, ours = NaN] = [agent, own].map((version) => {
    const [, major, minor] = VERSION.exec(version) ?? [];
    return Number(major) * 10_000 + Number(minor);
  });
  if (Number.isNaN(theirs)) throw new FlotillaError('BadRequest', 'the version must be such as 1.2.3');
  if (theirs > ours) {
    throw new FlotillaError(
      'Forbidden',
      `the agent is ${agent} and the control plane is ${own}: upgrade the control plane first`,
    );
  }
}
