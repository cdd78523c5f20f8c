import { X509Certificate } from 'node:crypto';
import type { CertificateFacts, Lifetime } from './facts.ts';
import { failed, type Finding, warning } from './finding.ts';
import { spanOf } from './span.ts';

const MAX_WARNING_MS = 30 * 86_400_000;
/** Flotilla and cert-manager both renew before this, however short a certificate's life. */
const WARNED_PART = 1 / 4;

/** Of the first certificate in the text. */
export function certificateFacts(role: CertificateFacts['role'], pem: string): CertificateFacts {
  const { validFrom, validTo } = new X509Certificate(pem);
  return { role, expiresAt: Date.parse(validTo), lifetimeMs: Date.parse(validTo) - Date.parse(validFrom) };
}

export function checkExpiry(subject: string, life: Lifetime, now: number, advice: string): Finding | undefined {
  const leftMs = life.expiresAt - now;
  if (leftMs <= 0) return failed('CertificateExpired', `${subject} expired ${spanOf(leftMs)} ago.`, advice);
  return leftMs < Math.min(life.lifetimeMs * WARNED_PART, MAX_WARNING_MS)
    ? warning('CertificateExpiring', `${subject} expires in ${spanOf(leftMs)}.`, advice)
    : undefined;
}
