import type { AddressInfo } from 'node:net';
import type { Gate, KeyPair } from '@flotilla/auth';
import { type Catalog, FlotillaError, type Kind, own, Scope, stringifyJson } from '@flotilla/model';
import { type Address, followCatalog, listening, probesOf, type Runtime } from '@flotilla/runtime';
import { fastify, type FastifyPluginAsync, type FastifyReply, type FastifyRequest } from 'fastify';
import { deleteCollection, deleteOne } from './delete.ts';
import { AGGREGATED_DISCOVERY, aggregatedDiscovery, discovery, verbsOf } from './discovery.ts';
import { openApi } from './openapi.ts';
import { get, list } from './read.ts';
import type { Customization, Reply, ResourceRequest } from './request.ts';
import { actionOf, parseRoute, type ResourcePath, verbOf } from './route.ts';
import { failureStatus, warningHeaders } from './status.ts';
import { watch } from './watch.ts';
import { create, patch, update } from './write.ts';

const BODY_LIMIT = 3 << 20;
const SHUTDOWN_GRACE = 2000;

const HANDLERS: Record<string, (request: ResourceRequest) => Promise<Reply>> = {
  get,
  list,
  create,
  update,
  patch,
  delete: deleteOne,
  deletecollection: deleteCollection,
};

export interface KubeServerOptions extends Customization {
  readonly address: Address;
  readonly tls: KeyPair;
  readonly gate: Gate;
  /** More routes, behind the same gate and with the same errors. */
  readonly plugin?: FastifyPluginAsync;
}

const sendJson = (reply: FastifyReply, { code, body }: Reply, type = 'application/json') =>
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

/** Serves the Kubernetes REST protocol over the runtime's store, and returns the port. */
export async function serveKubernetes(runtime: Runtime, options: KubeServerOptions): Promise<number> {
  const { address, tls, gate } = options;
  const catalog: () => Catalog = followCatalog(runtime.cache, options.kinds);
  const probes = probesOf(runtime);
  const watches = new Scope(runtime.signal);

  function sendError(err: unknown, request: FastifyRequest, reply: FastifyReply): void {
    const status = failureStatus(err);
    if (status.code === 500) runtime.log.error({ method: request.method, url: request.url, err }, 'request failed');
    if (status.code === 503) reply.header('retry-after', 1);
    sendJson(reply, { code: status.code, body: status });
  }

  async function servePath(path: string, accept: string, reply: FastifyReply) {
    const probed = await own(probes, path)?.();
    if (probed) return reply.code(probed.code).send(probed.text);
    // kubectl fetches this for a file of `kind: List`, and an empty protobuf message satisfies it.
    if (path === '/openapi/v2') return reply.type('application/octet-stream').send(Buffer.alloc(0));
    const whole = accept.includes(AGGREGATED_DISCOVERY) && aggregatedDiscovery(catalog(), path);
    if (whole) return sendJson(reply, { code: 200, body: whole }, AGGREGATED_DISCOVERY);
    const body = openApi(catalog(), path) ?? discovery(catalog(), path);
    if (!body) throw nothingAt(path);
    return sendJson(reply, { code: 200, body });
  }

  async function kindAt({ apiVersion, plural }: ResourcePath): Promise<Kind | undefined> {
    // It may have been defined a moment ago, through another replica.
    if (!catalog().byResource(apiVersion, plural)) await runtime.cache.sync(runtime.signal);
    return catalog().byResource(apiVersion, plural);
  }

  async function serve({ method, url, headers, body }: FastifyRequest, reply: FastifyReply) {
    const { path, query, resource } = parseRoute(url);
    const { accept = '' } = headers;
    if (!resource && method === 'GET') return servePath(path, accept, reply);
    const kind = resource && (await kindAt(resource));
    if (!kind || (resource.namespace && !kind.namespaced)) throw nothingAt(path);
    const verb = verbOf(method, resource, query);
    checkVerb(verb, kind, resource);

    const request: ResourceRequest = {
      ...resource,
      runtime,
      customization: options,
      kind,
      query,
      accept,
      contentType: headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '',
      body: Buffer.isBuffer(body) ? body : Buffer.alloc(0),
      warnings: new Set(),
    };
    const handler = own(HANDLERS, verb);
    if (!handler) return watch(request)(reply.hijack().raw, watches.signal);
    const result = await handler(request);
    return sendJson(reply.header('warning', warningHeaders(request.warnings)), result);
  }

  const server = fastify({
    https: tls,
    bodyLimit: BODY_LIMIT,
    exposeHeadRoutes: false,
    frameworkErrors: sendError,
    ajv: { customOptions: { removeAdditional: false } },
  });
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  server.setErrorHandler(sendError);
  server.addHook('onRequest', ({ method, url, headers }, _reply, done) => {
    gate.admit(headers.authorization, actionOf(method, parseRoute(url)));
    done();
  });
  server.addHook('onResponse', ({ method }, { statusCode }, done) => {
    runtime.metrics.requests.inc({ method, code: statusCode });
    done();
  });
  server.all('/*', serve);
  if (options.plugin) await server.register(options.plugin);

  await runtime.cache.sync(runtime.signal);
  await listening(address, server.listen(address));
  runtime.closeOnStop(async () => {
    watches.end();
    const cancel = runtime.clock.after(SHUTDOWN_GRACE, () => server.server.closeAllConnections());
    await server.close();
    cancel();
  });
  return (server.server.address() as AddressInfo).port;
}
