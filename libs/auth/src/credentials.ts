import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { FlotillaError } from '@flotilla/base';
import { syncDirectory } from '@flotilla/base/directories';
import { readAuthorities } from './authority-files.ts';
import { createAuthority, type KeyPair } from './certificates.ts';

export interface Tokens {
  readonly admin: string;
  /** What the services show each other. */
  readonly service: string;
}

export interface Credentials {
  readonly authority: KeyPair;
  readonly tokens: Tokens;
}

export async function createCredentials(): Promise<Credentials> {
  const newToken = () => randomBytes(32).toString('hex');
  return { authority: await createAuthority(), tokens: { admin: newToken(), service: newToken() } };
}

/** The directory appears whole or not at all, so services that start together end up with the same credentials. */
async function save(directory: string, { authority, tokens }: Credentials): Promise<void> {
  await mkdir(dirname(directory), { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(`${directory}-`);
  const files = {
    'ca.crt': authority.cert,
    'ca.key': authority.key,
    'admin.token': tokens.admin,
    'service.token': tokens.service,
  };
  for (const [name, text] of Object.entries(files)) {
    await writeFile(join(draft, name), `${text.trim()}\n`, { mode: 0o600, flush: true });
  }
  await syncDirectory(draft);
  await rename(draft, directory).catch(async (error: unknown) => {
    await rm(draft, { recursive: true });
    if (!existsSync(directory)) throw error;
  });
  await syncDirectory(dirname(directory));
}

/** Reads the credentials in a directory, which is made on first use. */
export async function loadCredentials(directory: string): Promise<Credentials> {
  if (!existsSync(directory)) await save(directory, await createCredentials());
  const read = async (name: string) => {
    const text = (await readFile(join(directory, name), 'utf8')).trim();
    if (!text) throw new FlotillaError('BadRequest', `${join(directory, name)} is empty`);
    return text;
  };
  return {
    authority: (await readAuthorities(directory)).current,
    tokens: { admin: await read('admin.token'), service: await read('service.token') },
  };
}
