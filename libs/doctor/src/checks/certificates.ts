import { checkExpiry } from '../expiry.ts';
import type { CertificateFacts, ClusterFacts, Facts, RotationFacts } from '../facts.ts';
import { byCluster, failed, type Finding, orPassed, warning } from '../finding.ts';
import { spanOf } from '../span.ts';

const ROLES: Record<CertificateFacts['role'], readonly [subject: string, advice: string]> = {
  authority: [
    "The control plane's authority",
    'Run `flotilla init` on the directory with the credentials, update any Secret that is made from it, and give clients the new `ca.crt`.',
  ],
  serving: [
    "The api's certificate",
    "Replace the files of `--tls-cert` and `--tls-key`, which needs no restart. Without those flags, the api's log says why it cannot renew its own.",
  ],
  'client-authority': ['The authority in --client-ca', 'Replace that file, and restart the services.'],
  'kubeconfig-authority': ['The authority in this kubeconfig', "Put the control plane's current `ca.crt` in it."],
  'kubeconfig-user': ['The client certificate in this kubeconfig', 'Get a new one from whoever issued it.'],
};

export function checkCertificate(certificate: CertificateFacts, now: number): Finding | undefined {
  const [subject, advice] = ROLES[certificate.role];
  return checkExpiry(subject, certificate, now, advice);
}

function checkAgentCertificate({ agent }: ClusterFacts, now: number): Finding | undefined {
  const advice =
    'An agent renews it while it is connected, so bring the agent back. Once it has expired, run `flotilla join NAME --pull --replace`.';
  return agent?.certificate && checkExpiry("the agent's certificate", agent.certificate, now, advice);
}

function checkToken({ tokenWarning }: ClusterFacts): Finding | undefined {
  if (!tokenWarning) return undefined;
  const [message, advice] = [`${tokenWarning.message}.`, 'Run `flotilla renew NAME --cluster-kubeconfig FILE`.'];
  return tokenWarning.reason === 'Expired'
    ? failed('TokenExpired', message, advice)
    : warning('TokenExpiring', message, advice);
}

function checkRotation({ subject, phase }: RotationFacts): Finding | false {
  const advice = 'Run `flotilla rotate status` for its next step, and for what that waits for.';
  const message = `The rotation of the ${subject} is not finished, so the old one is still accepted.`;
  return phase !== 'Idle' && warning('RotationUnfinished', message, advice);
}

export function checkCertificates(facts: Pick<Facts, 'now' | 'certificates' | 'rotations' | 'clusters'>): Finding[] {
  const { now, certificates, rotations = [], clusters } = facts;
  const first = Math.min(...certificates.map(({ expiresAt }) => expiresAt));
  return orPassed(
    [
      ...certificates.map((one) => checkCertificate(one, now)),
      ...rotations.map(checkRotation),
      ...byCluster(clusters, (cluster) => [checkAgentCertificate(cluster, now), checkToken(cluster)]),
    ],
    `No certificate or member's token needs renewing. The control plane's first expires in ${spanOf(first - now)}.`,
  );
}
