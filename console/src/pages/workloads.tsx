import type { Replies } from '../api.ts';
import { useQuery } from '../live.ts';
import { Badge, inWords, toneOf } from '../parts/badge.tsx';
import { type ListProps, NamespacePicker, PAGE_SIZE, Pager, Search } from '../parts/controls.tsx';
import { CopyCell } from '../parts/copy-cell.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { filterBy, linkToWorkload } from '../route.ts';

type Row = Replies['workloads']['items'][number];

function Matrix({ rows }: { rows: readonly Row[] }) {
  const columns = [...new Set(rows.flatMap(({ clusters }) => clusters.map(({ name }) => name)))].sort((a, b) =>
    a.localeCompare(b, 'en', { numeric: true }),
  );
  return (
    <div class="card scroller" role="region" aria-label="Workloads by cluster" tabIndex={0}>
      <table class="matrix">
        <thead>
          <tr>
            <th scope="col">Workload</th>
            <th scope="col">State</th>
            {columns.map((name) => (
              <th key={name} scope="col" class="cell">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ workload, state, message, clusters }) => (
            <tr key={linkToWorkload(workload)}>
              <th scope="row">
                <a href={linkToWorkload(workload)}>{workload.name}</a>
                <small>{[workload.kind, workload.namespace].filter(Boolean).join(' · ')}</small>
              </th>
              <td class="state">
                <Badge state={state} />
                {state !== 'Healthy' && <small title={message}>{message}</small>}
              </td>
              {columns.map((name) => (
                <CopyCell key={name} copy={clusters.find((one) => one.name === name)} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function WorkloadsPage({ session, query }: ListProps) {
  const { namespace, search, cluster, state } = query;
  const answer = useQuery('workloads', {
    namespace,
    search,
    cluster,
    state,
    continue: query.continue,
    limit: PAGE_SIZE,
  });
  const counts = Object.entries(answer.data?.counts ?? {}).filter(([name, count]) => count > 0 || name === state);
  return (
    <>
      <Title text="Workloads" />
      <div class="filters">
        <Search value={search} />
        <NamespacePicker session={session} query={query} />
        {cluster && (
          <button type="button" class="chip" aria-pressed="true" onClick={() => filterBy({ cluster: undefined })}>
            On {cluster} ×
          </button>
        )}
        {counts.map(([name, count]) => (
          <button
            key={name}
            type="button"
            class={`chip ${toneOf(name)}`}
            aria-pressed={name === state}
            onClick={() => filterBy({ state: name === state ? undefined : name })}
          >
            {inWords(name)} <strong class="number">{count.toLocaleString()}</strong>
          </button>
        ))}
      </div>
      <Loaded answer={answer}>
        {(page) => (
          <>
            {page.items.length > 0 ? (
              <Matrix rows={page.items} />
            ) : (search ?? cluster ?? state) ? (
              <Empty title="No workload matches">Try another search, or take a filter off.</Empty>
            ) : (
              <Empty title="No workloads yet">
                Apply a Deployment and a PropagationPolicy with <code>flotilla apply -f FILE --wait</code>.
              </Empty>
            )}
            <Pager page="workloads" query={query} shown={page} />
          </>
        )}
      </Loaded>
    </>
  );
}
