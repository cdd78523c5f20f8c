import type { Fleet } from './inputs.ts';
import type { Reason } from './reasons.ts';

/** These are remarks. Once a cluster cannot be reached, that is a reason of its own. */
export const credentialReasons = (destinations: readonly string[], { clusters }: Fleet): Reason[] =>
  destinations.flatMap((cluster) => {
    const warning = clusters.get(cluster)?.credentialsWarning;
    return warning ? [{ state: 'Healthy', code: 'CredentialsExpiring', cluster, warning }] : [];
  });
