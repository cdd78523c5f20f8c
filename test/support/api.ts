import { readFileSync } from 'node:fs';
import { ignoring, Scope } from '@flotilla/base';
import { connectTo, pathOf } from '@flotilla/kube-client';
import { Agent, request } from 'undici';
import { parse } from 'yaml';

const { signal } = new Scope();
const pluralOf = (kind) => `${kind.toLowerCase().replace(/y$/, 'ie').replace(/s$/, 'se')}s`;

export const pathTo = ({ apiVersion, kind, metadata }) => pathOf({ apiVersion, plural: pluralOf(kind) }, metadata);
export const collectionPath = (object) => pathTo({ ...object, metadata: { namespace: object.metadata?.namespace } });

/** A Kubernetes API, addressed by objects. */
export function apiAt(endpoint) {
  const client = connectTo(endpoint);
  const dispatcher = new Agent({ connect: { ca: endpoint.ca, ...endpoint.clientCertificate } });
  const call = (method, path, body, contentType) => client.request(method, path, { signal, body, contentType });
  return {
    ...endpoint,
    call,
    get: (object) => call('GET', pathTo(object)).catch(ignoring('NotFound')),
    list: async (like, query = '') => (await call('GET', `${collectionPath(like)}?${query}`)).items,
    patch: (object, change, subresource = '') =>
      call('PATCH', pathTo(object) + subresource, change, 'application/merge-patch+json'),
    remove: (object, options) => call('DELETE', pathTo(object), options).catch(ignoring('NotFound')),
    async create(...objects) {
      let created;
      for (const object of objects) created = await call('POST', collectionPath(object), object);
      return created;
    },
    /** Sends text as it is, and returns the reply whatever its code. */
    async raw(method, path, body, headers) {
      const all = { authorization: `Bearer ${endpoint.token}`, 'content-type': 'application/json', ...headers };
      const reply = await request(endpoint.server + path, { method, body, headers: all, dispatcher });
      return { code: reply.statusCode, headers: reply.headers, text: await reply.body.text() };
    },
    stream: (path) => client.stream(path, 30_000, signal),
    async watch(like, query, count) {
      const events = [];
      for await (const event of client.stream(`${collectionPath(like)}?watch=true&${query}`, 30_000, signal)) {
        if (events.push(event) === count) break;
      }
      return events;
    },
  };
}

/** An API for each context. */
export function apisIn(kubeconfig) {
  const { contexts, clusters, users } = parse(readFileSync(kubeconfig, 'utf8'));
  const apis = contexts.map(({ name, context }) => {
    const { cluster } = clusters.find((one) => one.name === context.cluster);
    const { token } = users.find((one) => one.name === context.user).user;
    return [name, apiAt({ server: cluster.server, ca: atob(cluster['certificate-authority-data']), token })];
  });
  return Object.fromEntries(apis);
}

/** What `read` finds in each member's copy, for the members that have one. */
export async function copiesOn(members, object, read = (copy) => copy.spec?.replicas ?? true) {
  const found = await Promise.all(
    Object.entries(members).map(async ([name, member]) => [name, await member.get(object)]),
  );
  return Object.fromEntries(found.filter(([, copy]) => copy).map(([name, copy]) => [name, read(copy)]));
}
