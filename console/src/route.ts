// The address holds the page and its filters, so that any view can be shared or reloaded.
import { useEffect, useState } from 'preact/hooks';
import { type Query, type Reference, toSearch } from './api.ts';

export interface Route {
  readonly page: string;
  readonly query: Readonly<Record<string, string | undefined>>;
}

function currentRoute(): Route {
  const [, page = '', search] = /^#\/([^?]*)(?:\?(.*))?$/s.exec(location.hash) ?? [];
  return { page, query: Object.fromEntries(new URLSearchParams(search)) };
}

export function useRoute(): Route {
  const [, setHash] = useState(location.hash);
  useEffect(() => {
    const update = () => setHash(location.hash);
    addEventListener('hashchange', update);
    update();
    return () => removeEventListener('hashchange', update);
  }, []);
  return currentRoute();
}

export const linkTo = (page: string, query: Query = {}): string =>
  `#/${page}${toSearch(query) && `?${toSearch(query)}`}`;

/** Changes the filters, and goes back to the first page of the results. */
export function filterBy(change: Query): void {
  const { page, query } = currentRoute();
  location.replace(linkTo(page, { ...query, continue: undefined, ...change }));
}

export function linkToWorkload({ apiVersion, kind, namespace, name }: Reference): string {
  const group = apiVersion.includes('/') ? apiVersion.slice(0, apiVersion.indexOf('/')) : '';
  return linkTo('workload', { kind: `${kind}.${group}`, namespace, name });
}

export const linkToPolicy = ({ namespace, name }: Pick<Reference, 'namespace' | 'name'>): string =>
  linkTo('policy', { namespace, name });

export const linkToCluster = (name: string): string => linkTo('cluster', { name });

export const linkToRelease = ({ namespace, name }: Pick<Reference, 'namespace' | 'name'>): string =>
  linkTo('release', { namespace, name });

export const linkToService = ({ kind, namespace, name }: Reference): string =>
  linkTo('service', { kind, namespace, name });
