import { createAuthority } from '@flotilla/auth';
import { generate } from 'selfsigned';

/** An authority that is signed by a root which nobody is given, as companies hand them out. */
export async function intermediateAuthority() {
  const { private: key, cert } = await generate([{ name: 'commonName', value: 'Intermediate CA' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    ca: await createAuthority(),
    extensions: [
      { name: 'basicConstraints', cA: true, critical: true },
      { name: 'keyUsage', keyCertSign: true, critical: true },
    ],
  });
  return { key, cert };
}
