import { parseIdentity, parseKey } from '@flotilla/kube';

/** The shard of a key that is an identity, since the service's replicas share namespaces. */
export const namespaceOf = (identity: string): string => parseKey(parseIdentity(identity).key).namespace ?? '';
