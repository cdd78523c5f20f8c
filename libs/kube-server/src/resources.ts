// From a path to what answers it: discovery, or one of the verbs on a kind.
import type { Auth } from '@flotilla/auth';
import { FlotillaError } from '@flotilla/base';
import { own, stringifyJson } from '@flotilla/base/json';
import { reviews } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import { BulkWrites, followCatalog, probesOf } from '@flotilla/runtime';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { apply, APPLY_PATCH } from './apply.ts';
import { bodyOf } from './body.ts';
import { confirmingReads } from './confirmed-reads.ts';
import { deleteCollection, deleteOne } from './delete.ts';
import { AGGREGATED_DISCOVERY, aggregatedDiscovery, discovery, verbsOf } from './discovery.ts';
import { commandOf, type ExtensionApi, readExtension } from './extension.ts';
import { sendOpenApiV2 } from './openapi/v2-reply.ts';
import { openApiV3 } from './openapi/v3.ts';
import { get, list } from './read.ts';
import type { Customization, Reply, ResourceRequest, ServerPorts } from './request.ts';
import { review } from './reviews.ts';
import { actionOf, parseRoute, type ResourcePath, verbOf } from './route.ts';
import { warningHeaders } from './status.ts';
import { throughView } from './views.ts';
import { watch } from './watch.ts';
import { create, patch, update } from './write.ts';

const REVIEWS = Object.values(reviews);

const HANDLERS: Record<string, (request: ResourceRequest) => Promise<Reply>> = {
  get,
  list,
  create,
  update,
  patch: (request) => (request.contentType === APPLY_PATCH ? apply : patch)(request),
  delete: deleteOne,
  deletecollection: deleteCollection,
};

export const sendJson = (reply: FastifyReply, { code, body }: Reply, type = 'application/json') =>
  reply
    .code(code)
    .type(type)
    .send(Buffer.from(stringifyJson(body)));

const nothingAt = (path: string) => new FlotillaError('NotFound', `the server has nothing at ${path || '/'}`);

function checkVerb(verb: string, kind: Kind, { namespace, name, subresource }: ResourcePath): void {
  const isRead = verb === 'list' || verb === 'watch';
  const needsName = ['get', 'update', 'patch', 'delete'].includes(verb);
  const fits =
    verbsOf(kind).includes(verb) &&
    (isRead || (needsName === (name !== '') && kind.namespaced === (namespace !== undefined))) &&
    (subresource === undefined || ['get', 'update', 'patch'].includes(verb));
  if (!fits) throw new FlotillaError('MethodNotAllowed', `${verb} is not possible at this path`);
}

export function resourceHandler(
  ports: ServerPorts,
  customization: Customization,
  extensions: readonly ExtensionApi[],
  auth: Auth,
  closing: AbortSignal,
) {
  const catalog = followCatalog(ports.cache, [...customization.kinds, ...REVIEWS]);
  const probes = probesOf(ports);
  const bulkWrites = new BulkWrites(ports.clock);

  async function servePath(path: string, accept: string, reply: FastifyReply) {
    const probed = await own(probes, path)?.();
    if (probed) return reply.code(probed.code).send(probed.text);
    if (path === '/openapi/v2') return sendOpenApiV2(catalog(), reply.request.headers, reply);
    const whole = accept.includes(AGGREGATED_DISCOVERY) && aggregatedDiscovery(catalog(), extensions, path);
    if (whole) return sendJson(reply, { code: 200, body: whole }, AGGREGATED_DISCOVERY);
    const body = openApiV3(catalog(), extensions, path) ?? discovery(catalog(), extensions, path);
    if (!body) throw nothingAt(path);
    return sendJson(reply, { code: 200, body });
  }

  async function kindAt({ apiVersion, plural }: ResourcePath): Promise<Kind | undefined> {
    // It may have been defined a moment ago, through another replica.
    if (!catalog().byResource(apiVersion, plural)) await ports.cache.sync(ports.tasks.signal);
    return catalog().byResource(apiVersion, plural);
  }

  function extensionFor(resource: ResourcePath, command: string): ExtensionApi | undefined {
    const { apiVersion, plural } = resource;
    return extensions.find(
      (one) =>
        one.apiVersion === apiVersion && (one.takes?.(resource, command) ?? !catalog().byResource(apiVersion, plural)),
    );
  }

  return async ({ method, url, headers, body, access }: FastifyRequest, reply: FastifyReply) => {
    const route = parseRoute(url);
    const { path, query, resource } = route;
    const { accept = '' } = headers;
    if (!resource && method === 'GET') return servePath(path, accept, reply);
    const extension = resource && extensionFor(resource, commandOf(reply.request));
    if (extension) {
      const found = await readExtension(extension, resource, query, reply);
      if (!found) throw nothingAt(path);
      return sendJson(reply, { code: 200, body: found });
    }
    const kind = resource && (await kindAt(resource));
    if (!kind || (resource.namespace && !kind.namespaced)) throw nothingAt(path);
    const verb = verbOf(method, resource, query);
    checkVerb(verb, kind, resource);

    const request: ResourceRequest = {
      ...resource,
      ports,
      customization,
      caller: access.caller,
      noteDryRun: () => access.noteDryRun(),
      require: (other = verb) => access.require({ ...actionOf(method, route), verb: other }),
      noteName: (name) => access.note({ ...actionOf(method, route), name }),
      isBulk:
        method !== 'GET' && (bulkWrites.count(access.caller.name, resource.namespace) || verb === 'deletecollection'),
      userAgent: headers['user-agent'] ?? '',
      kubectl: { command: commandOf(reply.request), session: String(headers['kubectl-session'] ?? '') },
      kind,
      query,
      accept,
      ...bodyOf({ headers, body }),
      warnings: new Set(),
    };
    const handler = own(HANDLERS, verb);
    const currentKind = () => catalog().byResource(kind.apiVersion, kind.plural) ?? kind;
    if (!handler) return watch(request, currentKind)(reply.hijack().raw, closing);
    const answer = () => (REVIEWS.includes(kind) ? review(request, auth) : handler(throughView(request)));
    const result = await confirmingReads(request, verb, answer).finally(
      () => void reply.header('warning', warningHeaders(request.warnings)),
    );
    return sendJson(reply, result);
  };
}
