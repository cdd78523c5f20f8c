// Read-only APIs whose answers are worked out and not stored, such as metrics. Kubernetes has extension servers for these.
import { FlotillaError } from '@flotilla/base';
import type { ResourceRequest } from './request.ts';
import type { ResourcePath } from './route.ts';

/** An entry in discovery. */
export interface ExtensionResource {
  readonly name: string;
  readonly kind: string;
  readonly namespaced: boolean;
  readonly verbs: readonly string[];
}

/** The caller has been authorized for the path, as for any resource. */
export type ExtensionRequest = ResourcePath & Pick<ResourceRequest, 'caller' | 'query' | 'accept' | 'warnings'>;

export interface ExtensionApi {
  readonly apiVersion: string;
  /** Discovery cannot wait for it. While there are none, the list of groups leaves this version out. */
  resources(): readonly ExtensionResource[];
  /** Answers a get or a list. With nothing, the path is not one of its own. */
  read(request: ExtensionRequest): object | undefined | Promise<object | undefined>;
}

export function checkRead(verb: string, { apiVersion }: ExtensionApi): void {
  if (verb === 'get' || verb === 'list') return;
  throw new FlotillaError('MethodNotAllowed', `${verb} is not possible in ${apiVersion}, which has only get and list`);
}
