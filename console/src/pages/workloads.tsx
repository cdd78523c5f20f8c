import { useQuery } from '../live.ts';
import { type ListProps, NamespacePicker, PAGE_SIZE, Pager, Search, StateChips } from '../parts/controls.tsx';
import { Matrix, MAX_COLUMNS } from '../parts/matrix.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { filterBy } from '../route.ts';

export function WorkloadsPage({ session, query }: ListProps) {
  const { namespace, search, cluster, state } = query;
  const answer = useQuery('workloads', {
    namespace,
    search,
    cluster,
    state,
    continue: query.continue,
    limit: PAGE_SIZE,
    clusterLimit: MAX_COLUMNS,
  });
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
        <StateChips query={query} filter="state" counts={answer.data?.counts} />
      </div>
      <Loaded answer={answer}>
        {(page) => (
          <>
            {page.items.length > 0 ? (
              <Matrix rows={page.items} />
            ) : page.total > 0 ? null : (search ?? cluster ?? state) ? (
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
