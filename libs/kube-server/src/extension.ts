// Read-only APIs whose answers are worked out and not stored, such as metrics. Kubernetes has extension servers for these.
import { FlotillaError, Scope } from '@flotilla/base';
import type { Kind } from '@flotilla/kube/kind';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { ResourceRequest } from './request.ts';
import { type ResourcePath, verbOf } from './route.ts';
import { warningHeaders } from './status.ts';

/** An entry in discovery. */
export interface ExtensionResource {
  readonly name: string;
  readonly kind: string;
  readonly namespaced: boolean;
  readonly verbs: readonly string[];
}

/** The caller has been authorized for the path, as for any resource. */
export interface ExtensionRequest
  extends ResourcePath, Pick<ResourceRequest, 'caller' | 'query' | 'accept' | 'warnings'> {
  /** What kubectl says that it is running, such as `kubectl top pod`. */
  readonly command: string;
  /** Aborts when the client has gone. */
  readonly signal: AbortSignal;
}

export interface ExtensionApi {
  readonly apiVersion: string;
  /** Those that OpenAPI is to describe, for `kubectl explain`. */
  readonly kinds?: readonly Kind[];
  /** Which requests to its version are its own. By default they are those for no stored kind. */
  readonly takes?: (resource: ResourcePath, command: string) => boolean;
  /** Discovery cannot wait for it. While there are none, the list of groups leaves this version out. */
  resources(): readonly ExtensionResource[];
  /** Answers a get or a list. With nothing, there is no such path. */
  read(request: ExtensionRequest): object | undefined | Promise<object | undefined>;
}

export const commandOf = ({ headers }: Pick<FastifyRequest, 'headers'>): string =>
  String(headers['kubectl-command'] ?? '');

export async function readExtension(
  extension: ExtensionApi,
  resource: ResourcePath,
  query: URLSearchParams,
  reply: FastifyReply,
): Promise<object | undefined> {
  const { method, headers, access } = reply.request;
  const verb = verbOf(method, resource, query);
  if (verb !== 'get' && verb !== 'list') {
    throw new FlotillaError('MethodNotAllowed', `${verb} is not possible at this path, which has only get and list`);
  }
  const [{ signal, end }, warnings] = [new Scope(), new Set<string>()];
  reply.raw.once('close', end);
  const [caller, accept, command] = [access.caller, headers.accept ?? '', commandOf(reply.request)];
  try {
    return await extension.read({ ...resource, caller, query, accept, command, signal, warnings });
  } finally {
    // Also with an error, since they may say why something was not found.
    reply.header('warning', warningHeaders(warnings));
  }
}
