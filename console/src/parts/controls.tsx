import { useEffect, useRef } from 'preact/hooks';
import type { Replies } from '../api.ts';
import { filterBy, linkTo, type Route } from '../route.ts';
import { inWords, toneOf } from './badge.tsx';

export interface ListProps {
  readonly session: Replies['session'];
  readonly query: Route['query'];
}

export const PAGE_SIZE = 50;
const EVERYWHERE = '*';

export const NamespacePicker = ({ session: { seesEverywhere, namespaces }, query }: ListProps) => (
  <select
    aria-label="Namespace"
    value={query.namespace ?? EVERYWHERE}
    onChange={({ currentTarget: { value } }) => filterBy({ namespace: value === EVERYWHERE ? undefined : value })}
  >
    {seesEverywhere && <option value={EVERYWHERE}>All namespaces</option>}
    {seesEverywhere && <option value="">Cluster-wide</option>}
    {[...new Set([...namespaces, query.namespace || []].flat())].map((name) => (
      <option key={name}>{name}</option>
    ))}
  </select>
);

/** `/` goes to it from anywhere on the page. */
export function Search({ value = '' }: { value: string | undefined }) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.key !== '/' || (event.target as Element).matches('input, textarea')) return;
      event.preventDefault();
      input.current?.focus();
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  return (
    <input
      ref={input}
      type="search"
      value={value}
      aria-label="Search"
      placeholder="Search, or press /"
      onInput={({ currentTarget }) => filterBy({ search: currentTarget.value || undefined })}
    />
  );
}

interface ChipsProps {
  readonly query: Route['query'];
  /** The parameter that they set. */
  readonly filter: string;
  readonly counts: Readonly<Record<string, number>> | undefined;
}

/** A chip for each state that something is in. Pressing the chosen one again takes the filter off. */
export const StateChips = ({ query, filter, counts = {} }: ChipsProps) => (
  <>
    {Object.entries(counts)
      .filter(([state, count]) => count > 0 || state === query[filter])
      .map(([state, count]) => (
        <button
          key={state}
          type="button"
          class={`chip ${toneOf(state)}`}
          aria-pressed={state === query[filter]}
          onClick={() => filterBy({ [filter]: state === query[filter] ? undefined : state })}
        >
          {inWords(state)} <strong class="number">{count.toLocaleString()}</strong>
        </button>
      ))}
  </>
);

export function Pager({
  page,
  query,
  shown,
}: {
  page: string;
  query: Route['query'];
  shown: { items: unknown[]; total: number; continue?: string };
}) {
  if (!query.continue && !shown.continue) return null;
  return (
    <nav class="pager" aria-label="Pages">
      <span class="muted">
        {shown.items.length > 0
          ? `${shown.items.length} of ${shown.total.toLocaleString()}`
          : `The list has changed, and all ${shown.total.toLocaleString()} are now on earlier pages.`}
      </span>
      {query.continue && <a href={linkTo(page, { ...query, continue: undefined })}>First page</a>}
      {shown.continue && <a href={linkTo(page, { ...query, continue: shown.continue })}>Next page</a>}
    </nav>
  );
}
