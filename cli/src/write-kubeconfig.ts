import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { mapValues } from '@flotilla/model';
import { type Address, formatAddress, isWildcard } from '@flotilla/runtime';
import { stringify } from 'yaml';

interface Access {
  readonly server: string;
  readonly ca: string;
  readonly token: string;
}

/** How a client on this machine reaches a server that listens at this address. */
export const localUrl = (address: Address): string =>
  `https://${formatAddress(isWildcard(address) ? { ...address, host: '127.0.0.1' } : address)}`;

/** Writes one context for each entry. The file appears whole, because scripts take its appearing to mean "ready". */
export async function writeKubeconfig(path: string, contexts: Record<string, Access>): Promise<void> {
  const named = (describe: (access: Access, name: string) => object) =>
    Object.entries(mapValues(contexts, describe)).map(([name, fields]) => ({ name, ...fields }));
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': Object.keys(contexts)[0],
    clusters: named(({ server, ca }) => ({ cluster: { server, 'certificate-authority-data': btoa(ca) } })),
    users: named(({ token }) => ({ user: { token } })),
    contexts: named((_, name) => ({ context: { cluster: name, user: name } })),
  };
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${process.pid}`;
  await writeFile(draft, stringify(config, { lineWidth: 0 }), { mode: 0o600 });
  await rename(draft, path);
}
