import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Replies } from '../api.ts';
import { Connection } from '../connection.ts';
import { useQuery } from '../live.ts';
import { type ListProps, PAGE_SIZE } from '../parts/controls.tsx';
import { Registries } from '../parts/registries.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { linkTo, linkToCluster, linkToWorkload, type Route } from '../route.ts';

type Found = Replies['search'];

const MISSING_SHOWN = 10;
const USUAL_KINDS = 'pods deployments statefulsets daemonsets jobs cronjobs services ingresses configmaps nodes events';
const FIELDS = [
  { name: 'kind', label: 'Kind', placeholder: 'pods', list: 'usual-kinds' },
  { name: 'namespace', label: 'Namespace', placeholder: 'All' },
  { name: 'name', label: 'Whole name', placeholder: 'Any' },
  { name: 'labelSelector', label: 'Labels', placeholder: 'app=web' },
  { name: 'cluster', label: 'Cluster', placeholder: 'All' },
];

/** It takes the address's value when that changes, as with the back button, and otherwise keeps what is typed. */
function Input({ value, list, ...field }: { name: string; placeholder: string; list?: string; value: string }) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = value;
  }, [value]);
  const props = { ...field, ref: input, type: 'text', autoCapitalize: 'none', spellcheck: false } as const;
  return list ? <input {...props} list={list} /> : <input {...props} />;
}

function Form({ query, onRepeat }: { query: Route['query']; onRepeat: () => void }) {
  function onSubmit(event: SubmitEvent) {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const asked = FIELDS.map(({ name }) => [name, (form.get(name) as string).trim() || undefined] as const);
    const filters = Object.fromEntries(asked);
    const link = linkTo('search', { ...filters, kind: filters.kind ?? 'pods' });
    if (link === location.hash) onRepeat();
    else location.assign(link);
  }
  return (
    <form class="card search" role="search" onSubmit={onSubmit}>
      {FIELDS.map(({ label, ...field }) => (
        <label key={field.name}>
          {label}
          <Input {...field} value={query[field.name] ?? ''} />
        </label>
      ))}
      <datalist id="usual-kinds">
        {USUAL_KINDS.split(' ').map((kind) => (
          <option key={kind} value={kind} />
        ))}
      </datalist>
      <button type="submit">Search</button>
    </form>
  );
}

function Missing({ missing }: Pick<Found, 'missing'>) {
  if (missing.length === 0) return null;
  const reasons = [...new Set(missing.map(({ reason }) => reason))];
  return (
    <div class="findings" role="status">
      {reasons.map((reason) => {
        const names = missing.filter((one) => one.reason === reason).map(({ cluster }) => cluster);
        const more = names.length > MISSING_SHOWN ? ` and ${names.length - MISSING_SHOWN} more` : '';
        return (
          <p key={reason} class="finding warn">
            This leaves out {names.slice(0, MISSING_SHOWN).join(', ')}
            {more}: {reason}.
          </p>
        );
      })}
    </div>
  );
}

function linkOf({ cluster, object, isPropagated }: Found['items'][number]): string | undefined {
  const { apiVersion, kind, namespace, name } = object;
  if (isPropagated) return linkToWorkload(object);
  return apiVersion === 'v1' && kind === 'Pod' ? linkTo('pod', { cluster, namespace, name }) : undefined;
}

const Table = ({ found: { columns, items } }: { found: Found }) => (
  <div class="card scroller" role="region" aria-label="Results" tabIndex={0}>
    <table class="found">
      <thead>
        <tr>
          {['Name', 'Cluster', ...columns].map((name, index) => (
            <th key={index} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {items.map((item) => {
          const { cluster, object, cells } = item;
          return (
            <tr key={[cluster, object.namespace, object.name].join('/')}>
              <th scope="row">
                {linkOf(item) ? <a href={linkOf(item)}>{object.name}</a> : object.name}
                <small>{object.namespace}</small>
              </th>
              <td data-column="Cluster">
                <a href={linkToCluster(cluster)}>{cluster}</a>
              </td>
              {cells.map((cell, index) => (
                <td key={index} class="number" data-column={columns[index]}>
                  {cell}
                </td>
              ))}
            </tr>
          );
        })}
      </tbody>
    </table>
  </div>
);

function Results({ query }: Pick<Route, 'query'>) {
  const { kind, namespace, name, labelSelector, cluster, continue: token } = query;
  const answer = useQuery('search', {
    kind,
    namespace,
    name,
    labelSelector,
    cluster,
    continue: token,
    limit: PAGE_SIZE,
  });
  const next = answer.data?.continue;
  return (
    <>
      <Loaded answer={answer}>
        {(found) => (
          <>
            <Missing missing={found.missing} />
            {found.items.length > 0 ? (
              <Table found={found} />
            ) : (
              <Empty title={token ? 'There are no more' : 'Nothing was found'}>
                {found.missing.length > 0 && 'The clusters that are left out may have some.'}
              </Empty>
            )}
          </>
        )}
      </Loaded>
      {(token ?? next) && (
        <nav class="pager" aria-label="Pages">
          <span class="muted">By cluster, namespace and name</span>
          {token && <a href={linkTo('search', { ...query, continue: undefined })}>First page</a>}
          {next && <a href={linkTo('search', { ...query, continue: next })}>Next page</a>}
        </nav>
      )}
    </>
  );
}

export function SearchPage({ query }: ListProps) {
  const connection = useContext(Connection);
  const [repeats, setRepeats] = useState(0);
  return (
    <>
      <Title text="Search" />
      <Form query={query} onRepeat={() => setRepeats(repeats + 1)} />
      {query.kind ? (
        // A search asks every member, so it is not repeated at each change on the control plane.
        <Connection.Provider value={{ ...connection, refreshes: 0 }}>
          <Results key={`${repeats} ${linkTo('search', query)}`} query={query} />
        </Connection.Provider>
      ) : (
        <Empty title="Find what runs on the members">
          Each member is asked as you, and shows what its own RBAC lets you list.
        </Empty>
      )}
      <Registries />
    </>
  );
}
