// A member's own API, read through the cluster proxy with the caller's rights. Push and Pull are alike here.
import { ignoring } from '@flotilla/base';
import { listAt, stringAt } from '@flotilla/base/json';
import { Cluster } from '@flotilla/kinds/cluster';
import type { KubeObject, ObjectType } from '@flotilla/kube';
import { pathOf, type ResourceType } from '@flotilla/kube-client';
import type { Api } from './api.ts';
import { withQuery } from './query.ts';

const READ_TIMEOUT_MS = 15_000;
const PAGE_SIZE = 500;

export type ServedType = ObjectType & ResourceType;

export interface Member {
  readonly name: string;
  /** Nothing if it is not found, which is also the answer for a cluster that has not joined. */
  read(path: string): Promise<unknown>;
}

export const throughProxy = (cluster: string, path: string): string =>
  `${pathOf(Cluster, { name: cluster })}/proxy${path}`;

export const memberOf = (api: Api, name: string): Member => ({
  name,
  read: (path) => api.read(throughProxy(name, path), READ_TIMEOUT_MS).catch(ignoring('NotFound')),
});

/** Page by page, so that only the objects that are wanted stay in memory. */
export async function listOn(
  member: Member,
  type: ServedType,
  namespace: string | undefined,
  isWanted: (object: KubeObject) => boolean = () => true,
): Promise<KubeObject[]> {
  const { apiVersion, kind } = type;
  const found: KubeObject[] = [];
  let next: string | undefined;
  do {
    const page = await member.read(withQuery(pathOf(type, { namespace }), { limit: PAGE_SIZE, continue: next }));
    // The items of a built-in kind's list do not say what they are.
    found.push(
      ...listAt(page, 'items')
        .map((item) => ({ ...(item as KubeObject), apiVersion, kind }))
        .filter(isWanted),
    );
    next = stringAt(page, 'metadata', 'continue');
  } while (next);
  return found;
}
