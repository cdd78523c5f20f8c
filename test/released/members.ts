// The members of a recorded fleet. Its Clusters name hosts that exist nowhere, so that the members can be on any port.
import { simulatedMember } from '../support/members.ts';
import { hostsAt } from '../support/preloads.ts';

export const MEMBER_NAMES = ['member1', 'member2', 'member3'];
export const hostOf = (name) => `${name}.invalid`;

/** Without `objectsOf` they are new. They report no status by themselves, so nothing moves on until it is let. */
export async function startMembers(credentials, objectsOf) {
  const members = {};
  for (const name of MEMBER_NAMES) {
    const options = { credentials, objects: objectsOf?.(name), rollouts: false, tlsNames: [hostOf(name)] };
    members[name] = await simulatedMember(objectsOf ? 0 : 1, options);
  }
  const ports = MEMBER_NAMES.map((name) => [hostOf(name), new URL(members[name].server).port]);
  return {
    members,
    /** For the control plane, which then finds them. */
    nodeFlags: hostsAt(Object.fromEntries(ports)),
    stop: () => Promise.all(Object.values(members).map((member) => member.stop())),
  };
}

/** Gives a Deployment the status that it has once all its pods are ready. */
export async function reportReady(member, deployment) {
  const { metadata, spec } = await member.get(deployment);
  const { replicas } = spec;
  const counts = { replicas, updatedReplicas: replicas, readyReplicas: replicas, availableReplicas: replicas };
  await member.patch(deployment, { status: { observedGeneration: metadata.generation, ...counts } }, '/status');
}
