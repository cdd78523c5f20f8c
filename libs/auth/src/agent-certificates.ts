import { createPublicKey, type KeyObject } from 'node:crypto';
import type { PeerCertificate } from 'node:tls';
import { FlotillaError } from '@flotilla/base';
import * as x509 from '@peculiar/x509';
import type { Authorities } from './authorities.ts';
import type { AgentIdentity } from './caller.ts';
import { sign } from './signing.ts';

/** For a replica whose clock is a little behind that of the one which signed. */
const BACKDATED_MS = 5 * 60_000;
const AGENT_URI = /^URI:flotilla:\/\/agent\/([^/]+)\/([^/]+)\/([^/,]+)$/;

/** Signs and reads agents' certificates. */
export interface AgentAuthority {
  /** Its own certificate, in PEM. */
  readonly certificate: string;
  /** The ids of the authorities that it has replaced, whose certificates it still takes. */
  readonly previous: readonly string[];
  /** Throws unless it would sign this public key. */
  checkKey(publicKey: string): void;
  issue(identity: AgentIdentity, publicKey: string, now: number): Promise<string>;
  /** Nothing for a certificate that is not an agent's, or that another authority has signed. */
  identify(certificate: Partial<PeerCertificate>): AgentIdentity | undefined;
}

function checkedKey(pem: string): KeyObject {
  try {
    const key = createPublicKey(pem);
    if (key.asymmetricKeyDetails?.namedCurve !== 'prime256v1') throw new Error('another kind of key');
    return key;
  } catch (cause) {
    throw new FlotillaError('BadRequest', 'the public key must be a P-256 key in PEM', { cause });
  }
}

/** A certificate has no common name, so it is no user's, and nothing but the gateway takes it. */
export function agentAuthority(authorities: Authorities): AgentAuthority {
  return {
    get certificate() {
      return authorities.rotation.current.cert;
    },
    get previous() {
      return authorities.ids.previous;
    },
    checkKey: checkedKey,

    async issue({ cluster, uid, enrollment, expiresAt }, publicKey, now) {
      const draft = {
        subject: [{ OU: ['flotilla-agent'] }],
        notBefore: new Date(now - BACKDATED_MS),
        notAfter: new Date(expiresAt),
        publicKey: checkedKey(publicKey),
        extensions: [
          new x509.BasicConstraintsExtension(false),
          new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
          new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.clientAuth]),
          new x509.SubjectAlternativeNameExtension([
            { type: 'url', value: `flotilla://agent/${cluster}/${uid}/${enrollment}` },
          ]),
        ],
      };
      return sign(draft, authorities.rotation.current);
    },

    identify({ raw, subjectaltname = '', valid_to: end = '' }) {
      const [, cluster, uid, enrollment] = AGENT_URI.exec(subjectaltname) ?? [];
      if (!raw || !cluster || !uid || !enrollment) return undefined;
      // TLS has also accepted those of `--client-ca`.
      const issuer = authorities.issuerOf(raw);
      const isOurs = issuer && authorities.trusts(issuer);
      return isOurs ? { cluster, uid, enrollment, issuer, expiresAt: Date.parse(end) } : undefined;
    },
  };
}
