import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Endpoint } from '@flotilla/kube-client';
import { type Address, formatAddress, isWildcard } from '@flotilla/runtime';
import { formatKubeconfig } from '../client/format-kubeconfig.ts';
import { writeWhole } from '../files/write.ts';

export const kubeconfigPath = (dataDir: string): string => join(dataDir, 'kubeconfig');

/** How a client on this machine reaches a server that listens at this address. */
export const localUrl = (address: Address): string =>
  `https://${formatAddress(isWildcard(address) ? { ...address, host: '127.0.0.1' } : address)}`;

/** The file appears whole, because scripts take its appearing to mean "ready". */
export async function writeKubeconfig(path: string, contexts: Record<string, Endpoint>): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeWhole(path, formatKubeconfig(contexts), 0o600);
}
