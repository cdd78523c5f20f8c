import { type Action, actionOn, type ResourceAction } from '@flotilla/auth';
import { FlotillaError } from '@flotilla/base';

export interface ResourcePath {
  readonly apiVersion: string;
  readonly namespace?: string;
  readonly plural: string;
  readonly name: string;
  readonly subresource?: string;
}

export interface Route {
  readonly path: string;
  readonly query: URLSearchParams;
  readonly resource?: ResourcePath;
}

function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch (cause) {
    throw new FlotillaError('BadRequest', 'the path has a malformed % escape', { cause });
  }
}

function resourceIn([root, ...segments]: string[]): ResourcePath | undefined {
  if (root !== 'api' && root !== 'apis') return undefined;
  const apiVersion = segments.splice(0, root === 'api' ? 1 : 2).join('/');
  const isInNamespace = segments[0] === 'namespaces' && segments.length > 2 && segments[2] !== 'status';
  const [, namespace] = isInNamespace ? segments.splice(0, 2) : [];
  const [plural, name = '', subresource] = segments;
  return plural && segments.length <= 3 ? { apiVersion, namespace, plural, name, subresource } : undefined;
}

export function parseRoute(url: string): Route {
  const [, path = '', query] = /^([^?]*?)\/?(?:\?(.*))?$/s.exec(url) ?? [];
  const segments = path.split('/').slice(1).map(decodeSegment);
  const isWellFormed = segments.every((segment) => segment !== '' && !segment.includes('/'));
  return { path, query: new URLSearchParams(query), resource: isWellFormed ? resourceIn(segments) : undefined };
}

/** Python's client sends `True`. */
export const isSet = (query: URLSearchParams, name: string): boolean => !/^(0|false)$/i.test(query.get(name) ?? '0');

/** Absent reads as 0, which every parameter of this sort takes to mean "none". */
export function wholeNumber(query: URLSearchParams, name: string): number {
  const text = query.get(name) ?? '';
  if (!/^\d{0,16}$/.test(text)) throw new FlotillaError('BadRequest', `${name} must be a whole number, not "${text}"`);
  return Number(text);
}

/** Kubernetes' name for what a request does. */
export function verbOf(method: string, { name }: ResourcePath, query: URLSearchParams): string {
  switch (method) {
    case 'GET':
      return isSet(query, 'watch') ? 'watch' : name ? 'get' : 'list';
    case 'DELETE':
      return name ? 'delete' : 'deletecollection';
    case 'POST':
      return 'create';
    case 'PUT':
      return 'update';
    default:
      return method.toLowerCase();
  }
}

/** A namespace can be read by those who have rights in it. Changing it, which every member then gets, is not theirs. */
export function scopeOf(action: ResourceAction): ResourceAction {
  if (action.group !== '' || action.resource.split('/')[0] !== 'namespaces') return action;
  return { ...action, namespace: action.verb === 'get' ? action.name : undefined };
}

export function actionOf(method: string, { path, query, resource }: Route): Action {
  if (!resource) return { verb: method.toLowerCase(), path };
  const { namespace, plural, subresource } = resource;
  const verb = verbOf(method, resource, query);
  // A list or a watch of one name needs only the right to that name.
  const selected = ['list', 'watch'].includes(verb)
    ? /^metadata\.name==?([^,\\=]+)$/.exec(query.get('fieldSelector') ?? '')?.[1]
    : undefined;
  const action = actionOn(verb, resource, { namespace, name: resource.name || selected });
  return scopeOf({ ...action, resource: subresource ? `${plural}/${subresource}` : plural });
}
