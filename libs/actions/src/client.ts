import type { ObjectType } from '@flotilla/kube';
import type { ResourceType } from '@flotilla/kube-client';

/** A control plane's API, with the rights of whoever acts. A patch is a JSON merge patch. */
export interface Client {
  request(method: 'GET' | 'POST' | 'PUT' | 'PATCH', path: string, body?: object): Promise<unknown>;
  /** Where objects of a kind are served. */
  typeOf(type: ObjectType): Promise<ResourceType>;
}
