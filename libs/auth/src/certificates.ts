import { createPublicKey, generateKeyPairSync, X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import { FlotillaError, INTERNAL_NAME } from '@flotilla/base';
import * as x509 from '@peculiar/x509';
import { keyIdentifierIn, sign } from './signing.ts';

/** Both in PEM. */
export interface KeyPair {
  readonly key: string;
  readonly cert: string;
}

const HOUR_MS = 3_600_000;
const AUTHORITY_LIFETIME_MS = 3650 * 24 * HOUR_MS;
const SERVER_LIFETIME_MS = 90 * 24 * HOUR_MS;
const AUTHORITY_NAME = 'CN=Flotilla CA';

const USUAL_NAMES = ['localhost', '127.0.0.1', '::1', INTERNAL_NAME];

/** A certificate is renewed at half its life, so that there is long to notice if that fails. */
export function isHalfSpent(cert: string, now: number): boolean {
  const { validFrom, validTo } = new X509Certificate(cert);
  return now > (Date.parse(validFrom) + Date.parse(validTo)) / 2;
}

const newKey = () =>
  generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();

/** Backdated, for a client whose clock is a little behind. */
const validity = (now: number, lifetimeMs: number) => ({
  notBefore: new Date(now - HOUR_MS),
  notAfter: new Date(now + lifetimeMs),
});

/** Each rotation adds one. It is in the name, by which verifiers tell two authorities apart. An operator's own has none. */
export function generationOf(cert: string): number | undefined {
  const found = new RegExp(`^${AUTHORITY_NAME}(?: (\\d+))?$`).exec(new X509Certificate(cert).subject);
  return found ? Number(found[1] ?? 1) : undefined;
}

/** With the key of an earlier one, it is the same authority to those who trust either certificate. */
export async function createAuthority(now = Date.now(), key = newKey(), generation = 1): Promise<KeyPair> {
  const draft = {
    ...validity(now, AUTHORITY_LIFETIME_MS),
    subject: generation === 1 ? AUTHORITY_NAME : `${AUTHORITY_NAME} ${generation}`,
    publicKey: createPublicKey(key),
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
    ],
  };
  return { key, cert: await sign(draft, { key }) };
}

export function createSuccessor({ cert }: KeyPair): Promise<KeyPair> {
  const generation = generationOf(cert);
  if (!generation) throw new FlotillaError('BadRequest', 'only an authority that Flotilla has made can be rotated');
  return createAuthority(Date.now(), newKey(), generation + 1);
}

/** With this in a server's chain, a client that trusts only `signer` accepts what `authority` has signed. */
export function crossSign(authority: KeyPair, signer: KeyPair, now: number): Promise<string> {
  const { subjectName: subject, extensions } = new x509.X509Certificate(authority.cert);
  const draft = {
    ...validity(now, SERVER_LIFETIME_MS),
    subject,
    publicKey: createPublicKey(authority.key),
    extensions: extensions.filter(({ critical }) => critical),
  };
  return sign(draft, signer);
}

/**
 * Release 0.1.0 made its authority with no key identifier. All else stays, the serial number too, since that is how a
 * client certificate names an issuer that has no identifier.
 */
export async function withKeyIdentifier({ key, cert }: KeyPair): Promise<KeyPair> {
  const old = new x509.X509Certificate(cert);
  if (keyIdentifierIn(old) || old.subject !== AUTHORITY_NAME || old.issuer !== AUTHORITY_NAME) return { key, cert };
  const { subjectName: subject, serialNumber, notBefore, notAfter, extensions } = old;
  const draft = { subject, serialNumber, notBefore, notAfter, extensions, publicKey: createPublicKey(key) };
  return { key, cert: await sign(draft, { key }) };
}

export async function issueServerCertificate(
  authority: KeyPair,
  otherNames: readonly string[] = [],
  now = Date.now(),
): Promise<KeyPair> {
  const key = newKey();
  const draft = {
    ...validity(now, SERVER_LIFETIME_MS),
    subject: 'CN=flotilla',
    publicKey: createPublicKey(key),
    extensions: [
      new x509.BasicConstraintsExtension(false),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension(
        [...USUAL_NAMES, ...otherNames].map((value): x509.JsonGeneralName => ({
          type: isIP(value) ? 'ip' : 'dns',
          value,
        })),
      ),
    ],
  };
  return { key, cert: await sign(draft, authority) };
}
