import { createHash, X509Certificate } from 'node:crypto';

/**
 * The TLS options that trust each certificate in `ca`, which is PEM, or else the system's authorities. Kubernetes' clients
 * take an intermediate authority as it is, whereas OpenSSL would insist on a chain up to a self-signed root.
 */
export const trusting = (ca: string | undefined): { readonly ca?: string; readonly allowPartialTrustChain?: true } =>
  ca ? { ca, allowPartialTrustChain: true } : {};

/** Each certificate in a PEM text. */
export const certificatesIn = (pem: string): string[] =>
  (pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? []).map((one) => `${one}\n`);

/** The start of the SHA-256 of a certificate's public key. */
export const authorityIdOf = (cert: string): string =>
  createHash('sha256')
    .update(new X509Certificate(cert).publicKey.export({ type: 'spki', format: 'der' }))
    .digest('hex')
    .slice(0, 8);

/** The name by which the services verify each other, and agents the gateway. */
export const INTERNAL_NAME = 'flotilla.internal';

/** For a request's headers. Node's own limit is less than the ID token of a user in many groups. */
export const MAX_HEADER_BYTES = 64 << 10;
