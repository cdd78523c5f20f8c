import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Credentials, CredentialStore } from '@flotilla/agent';
import { FlotillaError, messageOf } from '@flotilla/base';
import { parseUntrustedJson } from '@flotilla/base/json';
import { readText } from '../files/read.ts';
import { writeWhole } from '../files/write.ts';

/** For an agent outside a pod. */
export function credentialsInDirectory(directory: string): CredentialStore {
  const path = join(directory, 'credentials.json');
  return {
    async load() {
      try {
        await mkdir(directory, { recursive: true, mode: 0o700 });
        return (existsSync(path) ? parseUntrustedJson(await readText(path)) : {}) as Credentials;
      } catch (cause) {
        throw new FlotillaError('BadRequest', `cannot use ${path}: ${messageOf(cause)}`, { final: true });
      }
    },
    save: (credentials) => writeWhole(path, JSON.stringify(credentials), 0o600),
  };
}
