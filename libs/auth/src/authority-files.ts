// `ca.crt` and `ca.key`. During a rotation each has two entries, and the first certificate is that of the one that signs.
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { acceptedIn, certificatesIn, FlotillaError, messageOf, phaseOf, type Rotation } from '@flotilla/base';
import { stringAt } from '@flotilla/base/json';
import { createAuthority, generationOf, isHalfSpent, type KeyPair, withKeyIdentifier } from './certificates.ts';
import { replaceFile } from './replace-file.ts';

const PRIVATE_KEY = /-----BEGIN ([A-Z ]*PRIVATE KEY)-----[^-]+-----END \1-----/g;

function pairsIn(certificates: string, keyText: string): KeyPair[] {
  const keys = keyText.match(PRIVATE_KEY) ?? [];
  const pairOf = (cert: string) => {
    const key = keys.find((one) => new X509Certificate(cert).checkPrivateKey(createPrivateKey(one)));
    return key ? { cert, key } : [];
  };
  // An operator's own authority may be followed by its chain.
  return keys.length === 1 ? [certificates].flatMap(pairOf) : certificatesIn(certificates).flatMap(pairOf);
}

/** `ca.crt` alone says which there are. A key with no certificate is left from a step that was cut off. */
export async function readAuthorities(directory: string): Promise<Rotation<KeyPair>> {
  const certificates = `${(await readFile(join(directory, 'ca.crt'), 'utf8')).trim()}\n`;
  const keys = await readFile(join(directory, 'ca.key'), 'utf8');
  try {
    const [current, ...others] = pairsIn(certificates, keys);
    if (!current) throw new Error('they do not match');
    const next = others.find(({ cert }) => (generationOf(cert) ?? 0) > (generationOf(current.cert) ?? 0));
    return { current, next, previous: others.filter((one) => one !== next) };
  } catch (cause) {
    const message = `ca.crt and ca.key in ${directory} are not a certificate and its key: ${messageOf(cause)}`;
    throw new FlotillaError('BadRequest', message, { cause });
  }
}

/** A key is written before its certificate, and removed after it. */
export async function writeAuthorities(directory: string, rotation: Rotation<KeyPair>): Promise<void> {
  const write = (name: string, part: keyof KeyPair) =>
    replaceFile(
      join(directory, name),
      acceptedIn(rotation)
        .map((pair) => `${pair[part].trim()}\n`)
        .join(''),
    );
  if (rotation.next) await write('ca.key', 'key');
  await write('ca.crt', 'cert');
  if (!rotation.next) await write('ca.key', 'key');
}

/**
 * Renews the authority's certificate if it is due, and gives it a key identifier if it has none. A service whose
 * directory is read-only has the result in memory. So has any during a rotation, whose command alone writes the files.
 */
export async function renewAuthority(directory: string, now: number): Promise<Rotation<KeyPair>> {
  const stored = await readAuthorities(directory);
  const { key, cert } = stored.current;
  const current = isHalfSpent(cert, now)
    ? await createAuthority(now, key, generationOf(cert))
    : await withKeyIdentifier(stored.current);
  if (current.cert !== cert && phaseOf(stored) === 'Idle') {
    await replaceFile(join(directory, 'ca.crt'), current.cert).catch((error: unknown) => {
      if (!['EROFS', 'EACCES'].includes(stringAt(error, 'code') ?? '')) throw error;
    });
  }
  return { ...stored, current };
}
