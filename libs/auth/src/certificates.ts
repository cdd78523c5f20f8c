import { createPublicKey, X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import { INTERNAL_NAME } from '@flotilla/base';
import { generate } from 'selfsigned';

/** Both in PEM. */
export interface KeyPair {
  readonly key: string;
  readonly cert: string;
}

const HOUR_MS = 3_600_000;
const AUTHORITY_LIFETIME_MS = 3650 * 24 * HOUR_MS;
const SERVER_LIFETIME_MS = 90 * 24 * HOUR_MS;
const AUTHORITY_NAME = 'Flotilla CA';

const USUAL_NAMES = ['localhost', '127.0.0.1', '::1', INTERNAL_NAME];

/** A certificate is renewed at half its life, so that there is long to notice if that fails. */
export function isHalfSpent(cert: string, now: number): boolean {
  const { validFrom, validTo } = new X509Certificate(cert);
  return now > (Date.parse(validFrom) + Date.parse(validTo)) / 2;
}

async function issue(
  commonName: string,
  now: number,
  lifetime: number,
  options: Parameters<typeof generate>[1],
): Promise<KeyPair> {
  const { private: key, cert } = await generate([{ name: 'commonName', value: commonName }], {
    keyType: 'ec',
    algorithm: 'sha256',
    // Backdated, for a client whose clock is a little behind.
    notBeforeDate: new Date(now - HOUR_MS),
    notAfterDate: new Date(now + lifetime),
    ...options,
  });
  return { key, cert };
}

/** With the key of an earlier one, it is the same authority to those who trust either certificate. */
export const createAuthority = (now = Date.now(), privateKey?: string): Promise<KeyPair> =>
  issue(AUTHORITY_NAME, now, AUTHORITY_LIFETIME_MS, {
    keyPair: privateKey
      ? { privateKey, publicKey: createPublicKey(privateKey).export({ type: 'spki', format: 'pem' }).toString() }
      : undefined,
    extensions: [
      { name: 'basicConstraints', cA: true, critical: true },
      { name: 'keyUsage', keyCertSign: true, cRLSign: true, critical: true },
    ],
  });

export const issueServerCertificate = (
  authority: KeyPair,
  otherNames: readonly string[] = [],
  now = Date.now(),
): Promise<KeyPair> =>
  issue('flotilla', now, SERVER_LIFETIME_MS, {
    ca: authority,
    extensions: [
      { name: 'basicConstraints', cA: false },
      { name: 'keyUsage', digitalSignature: true, critical: true },
      { name: 'extKeyUsage', serverAuth: true },
      {
        name: 'subjectAltName',
        altNames: [...USUAL_NAMES, ...otherNames].map((name) =>
          isIP(name) ? { type: 7, ip: name } : { type: 2, value: name },
        ),
      },
    ],
  });
