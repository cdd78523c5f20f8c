// What a request to the cache asks for.
import { actionOn, type ResourceAction } from '@flotilla/auth';
import { FlotillaError } from '@flotilla/base';
import { parseCachedFields } from '@flotilla/kinds/resource-registry';
import { nameSelector } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { isSet, type ResourcePath } from '@flotilla/kube-server';
import { choiceOf } from '../fleet-view/choice.ts';
import { limitIn } from '../fleet-view/request.ts';

export interface Position {
  readonly cluster: string;
  readonly namespace: string;
  readonly name: string;
}

export interface CacheQuery {
  readonly kind: Kind;
  readonly namespace?: string;
  /** The clusters that it spells out. */
  readonly named: readonly string[];
  readonly includes: (cluster: string) => boolean;
  readonly labelSelector: string;
  readonly fieldSelector: string;
  readonly after?: Position;
  /** It may be Infinity. */
  readonly limit: number;
  /** What a member would ask of a caller who sent it the same request, for this namespace or for all. */
  readonly actionIn: (namespace: string | undefined) => ResourceAction;
}

const refusal = (message: string) => new FlotillaError('BadRequest', message);

/** No part has a slash in it. */
export const continueToken = ({ cluster, namespace, name }: Position): string =>
  Buffer.from(`${cluster}/${namespace}/${name}`).toString('base64url');

function positionIn(token: string | null): Position | undefined {
  if (!token) return undefined;
  const [, cluster, namespace = '', name] =
    /^([^/]+)\/([^/]*)\/([^/]+)$/.exec(Buffer.from(token, 'base64url').toString()) ?? [];
  if (!cluster || !name) throw refusal('continue: this is not a token from an earlier page');
  return { cluster, namespace, name };
}

function checkOptions(kind: Kind, { namespace, subresource }: ResourcePath, query: URLSearchParams): void {
  if (subresource) throw refusal('the cache has no subresources');
  if (namespace && !kind.namespaced) throw refusal(`${kind.plural} have no namespace`);
  if (isSet(query, 'watch')) {
    throw new FlotillaError('MethodNotAllowed', 'the cache cannot be watched: use proxying/karmada/proxy for that');
  }
  if (!['', '0'].includes(query.get('resourceVersion') ?? '')) {
    throw refusal('resourceVersion: the cache has only the latest that it has seen of each cluster');
  }
}

export function cacheQueryOf(
  kind: Kind,
  path: ResourcePath,
  asked: URLSearchParams,
  hasCluster: (name: string) => boolean,
): CacheQuery {
  checkOptions(kind, path, asked);
  const { named, includes, name, query } = choiceOf(path.name, asked, hasCluster);
  const askedFields = query.get('fieldSelector') ?? '';
  const fields = parseCachedFields(kind, askedFields);
  const selectedName = fields.find((one) => one.equal && one.path.join('.') === 'metadata.name')?.value;
  return {
    kind,
    namespace: path.namespace,
    named,
    includes,
    labelSelector: query.get('labelSelector') ?? '',
    // The name comes first, where nothing that the caller wrote can escape its comma.
    fieldSelector: name ? `${nameSelector(name)},${askedFields}` : askedFields,
    after: positionIn(query.get('continue')),
    limit: limitIn(query),
    actionIn(namespace) {
      const verb = name && (namespace || !kind.namespaced) ? 'get' : 'list';
      // To RBAC, a Namespace is in itself.
      const isOwnNamespace = verb === 'get' && kind.apiVersion === 'v1' && kind.plural === 'namespaces';
      return actionOn(verb, kind, { namespace: isOwnNamespace ? name : namespace, name: name || selectedName });
    },
  };
}
