import type { KubeClient } from '@flotilla/kube-client';
import type { CredentialStore } from './credentials.ts';
import { Secrets } from './secrets.ts';

/** For an agent in a pod. Its replicas share them. */
export function credentialsInSecret(client: KubeClient, namespace: string, cluster: string): CredentialStore {
  const secrets = new Secrets(client, namespace, cluster);
  const name = secrets.nameOf('credentials');
  return {
    load: async (signal) => (await secrets.read(name, signal)) ?? {},
    save: (credentials, signal) => secrets.write(name, credentials, signal),
  };
}
