import { isIP } from 'node:net';
import { generate } from 'selfsigned';

/** Both in PEM. */
export interface KeyPair {
  readonly key: string;
  readonly cert: string;
}

const HOUR = 3_600_000;
const TEN_YEARS = 3650 * 24 * HOUR;
/** Every server's certificate has these names. The services verify each other by the first. */
export const LOCAL_NAMES = ['localhost', '127.0.0.1', '::1'] as const;

async function issue(commonName: string, options: Parameters<typeof generate>[1]): Promise<KeyPair> {
  const { private: key, cert } = await generate([{ name: 'commonName', value: commonName }], {
    keyType: 'ec',
    algorithm: 'sha256',
    // Backdated, for a client whose clock is a little behind.
    notBeforeDate: new Date(Date.now() - HOUR),
    notAfterDate: new Date(Date.now() + TEN_YEARS),
    ...options,
  });
  return { key, cert };
}

export const createAuthority = (): Promise<KeyPair> =>
  issue('Flotilla CA', {
    extensions: [
      { name: 'basicConstraints', cA: true, critical: true },
      { name: 'keyUsage', keyCertSign: true, cRLSign: true, critical: true },
    ],
  });

export const issueServerCertificate = (authority: KeyPair, otherNames: readonly string[] = []): Promise<KeyPair> =>
  issue('flotilla', {
    ca: authority,
    extensions: [
      { name: 'basicConstraints', cA: false },
      { name: 'keyUsage', digitalSignature: true, critical: true },
      { name: 'extKeyUsage', serverAuth: true },
      {
        name: 'subjectAltName',
        altNames: [...LOCAL_NAMES, ...otherNames].map((name) =>
          isIP(name) ? { type: 7, ip: name } : { type: 2, value: name },
        ),
      },
    ],
  });
