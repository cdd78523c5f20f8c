// The files in a data directory's `credentials`.
import { join } from 'node:path';
import {
  Authorities,
  loadCredentials,
  loadEncryptionKeys,
  readAuthorities,
  renewAuthority,
  type Tokens,
} from '@flotilla/auth';
import { mapRotation } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import type { Logger } from '@flotilla/runtime';
import type { Lifetime } from '../process/lifetime.ts';
import { keepReloading } from './reloading.ts';

export interface Credentials {
  readonly authorities: Authorities;
  readonly tokens: Tokens;
}

export const credentialsDirectory = (dataDir: string): string => join(dataDir, 'credentials');

export interface CredentialFiles {
  readonly dataDir: string;
  readonly encryptionKeyFile?: string;
}

export const keyFileOf = ({ dataDir, encryptionKeyFile }: CredentialFiles): string =>
  encryptionKeyFile ?? join(credentialsDirectory(dataDir), 'encryption.keys');

export async function openCredentials(dataDir: string): Promise<Credentials> {
  const directory = credentialsDirectory(dataDir);
  const { tokens } = await loadCredentials(directory);
  return { tokens, authorities: new Authorities(await renewAuthority(directory, Date.now())) };
}

/** The authorities follow their files from then on. */
export async function followCredentials(lifetime: Lifetime, log: Logger, dataDir: string): Promise<Credentials> {
  const [directory, credentials] = [credentialsDirectory(dataDir), await openCredentials(dataDir)];
  const { authorities } = credentials;
  let known = mapRotation(authorities.rotation, ({ cert, key }) => ({ cert, key }));
  keepReloading(lifetime, log, 'ca.crt and ca.key', async () => {
    const stored = await readAuthorities(directory);
    if (jsonEqual(stored, known)) return;
    authorities.replace(await renewAuthority(directory, Date.now()));
    known = stored;
    log.info(authorities.ids, 'the authorities have changed');
  });
  return credentials;
}

/** Only the data directory's own file is made if it is missing. */
export async function encryptionKeysFor(files: CredentialFiles) {
  const make = !files.encryptionKeyFile;
  if (make) await loadCredentials(credentialsDirectory(files.dataDir));
  return loadEncryptionKeys(keyFileOf(files), { make });
}
