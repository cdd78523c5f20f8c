import type { AgentIdentity } from '@flotilla/auth';
import type { wire } from '@flotilla/rpc';
import type { Gateway } from './context.ts';

/** With the authority's own, which an agent thus follows through its renewals. */
export async function issueCertificates(
  { authority, settings, ports }: Gateway,
  agent: Omit<AgentIdentity, 'expiresAt'>,
  publicKey: string,
): Promise<wire.Certificates> {
  const now = ports.clock.now();
  const identity = { ...agent, expiresAt: now + settings.agentCertificateLifetime };
  // Read first, since a rotation may switch to another while this one signs.
  return { authority: authority.certificate, agent: await authority.issue(identity, publicKey, now) };
}

/** What is left of a certificate's life is the longest that its agent can be cut off, so this is early. */
export const isRenewalDue = (
  { authority, settings, ports }: Gateway,
  { expiresAt, issuer = '' }: AgentIdentity,
): boolean =>
  authority.previous.includes(issuer) || expiresAt - ports.clock.now() < (settings.agentCertificateLifetime * 2) / 3;
