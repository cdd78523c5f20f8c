// The address holds the page and its filters, so that any view can be shared or reloaded.
import { useLayoutEffect, useState } from 'preact/hooks';
import { type Query, type Reference, toSearch } from './api.ts';
import { manageScroll, moveScroll } from './scroll.ts';

export interface Route {
  readonly page: string;
  readonly query: Readonly<Record<string, string | undefined>>;
}

function currentRoute(): Route {
  const [, page = '', search] = /^#\/([^?]*)(?:\?(.*))?$/s.exec(location.hash) ?? [];
  return { page, query: Object.fromEntries(new URLSearchParams(search)) };
}

const FILTERED = 'flotilla-filtered';

/** A link that changes none of this only changes a part of the page, and so does not scroll it. */
const viewOf = ({ page, query }: Route): string =>
  toSearch({ page, kind: query.kind, namespace: query.namespace, name: query.name, continue: query.continue });

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => {
    let shown = route;
    const show = () => setRoute((shown = currentRoute()));
    function navigate() {
      moveScroll({ startsAtTop: viewOf(currentRoute()) !== viewOf(shown) });
      show();
    }
    const listening = new AbortController();
    manageScroll();
    addEventListener('hashchange', navigate, listening);
    addEventListener(FILTERED, show, listening);
    show();
    return () => listening.abort();
  }, []);
  return route;
}

export const linkTo = (page: string, query: Query = {}): string =>
  `#/${page}${toSearch(query) && `?${toSearch(query)}`}`;

/** Changes the filters, and goes back to the first page of the results. */
export function filterBy(change: Query): void {
  const { page, query } = currentRoute();
  history.replaceState(history.state, '', linkTo(page, { ...query, continue: undefined, ...change }));
  dispatchEvent(new Event(FILTERED));
}

/** With its group, which for the core one is empty. */
export const kindInLink = ({ apiVersion, kind }: Reference): string =>
  `${kind}.${apiVersion.includes('/') ? apiVersion.slice(0, apiVersion.indexOf('/')) : ''}`;

export const linkToWorkload = (workload: Reference): string =>
  linkTo('workload', { kind: kindInLink(workload), namespace: workload.namespace, name: workload.name });

export function linkToPolicy({ kind, namespace, name }: Pick<Reference, 'kind' | 'namespace' | 'name'>): string {
  const page = kind.endsWith('OverridePolicy')
    ? 'override'
    : kind.endsWith('RolloutPolicy')
      ? 'rollout-policy'
      : 'policy';
  return linkTo(page, { namespace, name });
}

export const linkToCluster = (name: string): string => linkTo('cluster', { name });

export const linkToRelease = ({ namespace, name }: Pick<Reference, 'namespace' | 'name'>): string =>
  linkTo('release', { namespace, name });

export const linkToService = ({ kind, namespace, name }: Reference): string =>
  linkTo('service', { kind, namespace, name });
