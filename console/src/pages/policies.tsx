import type { Replies } from '../api.ts';
import { useQuery } from '../live.ts';
import { type ListProps, NamespacePicker, PAGE_SIZE, Pager, Search } from '../parts/controls.tsx';
import { ObjectHeading } from '../parts/object-heading.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { WorkloadTags } from '../parts/workload-tags.tsx';
import { filterBy, linkToPolicy } from '../route.ts';

type Policy = Replies['all-policies']['items'][number];

const WORKLOADS_SHOWN = 4;

function purposeOf({ type, priority = 0, preempts, stages = [], isRelease }: Policy): string {
  if (type === 'Propagation') return `Places, at priority ${priority}${preempts ? ', and preempts' : ''}`;
  return type === 'Override' ? 'Changes copies' : `${isRelease ? 'Releases' : 'Stages'}: ${stages.join(' → ')}`;
}

const Table = ({ policies }: { policies: readonly Policy[] }) => (
  <div class="card scroller">
    <table class="stacks">
      <thead>
        <tr>
          <th scope="col">Policy</th>
          <th scope="col">What it does</th>
          <th scope="col">Applies to</th>
        </tr>
      </thead>
      <tbody>
        {policies.map((one) => (
          <tr key={linkToPolicy(one.policy)}>
            <ObjectHeading object={one.policy} href={linkToPolicy(one.policy)} />
            <td class="muted">{purposeOf(one)}</td>
            <td>
              {one.workloadCount === 0 && <span class="badge warn">Nothing</span>}
              <WorkloadTags workloads={one.workloads.slice(0, WORKLOADS_SHOWN)} total={one.workloadCount} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  </div>
);

export function PoliciesPage({ session, query }: ListProps) {
  const { namespace, search, type, idle } = query;
  const answer = useQuery('all-policies', {
    namespace,
    search,
    type,
    idle,
    continue: query.continue,
    limit: PAGE_SIZE,
  });
  return (
    <>
      <Title text="Policies" />
      <div class="filters">
        <Search value={search} />
        <NamespacePicker session={session} query={query} />
        {Object.entries(answer.data?.counts ?? {}).map(([name, count]) => (
          <button
            key={name}
            type="button"
            class="chip"
            aria-pressed={name === type}
            onClick={() => filterBy({ type: name === type ? undefined : name })}
          >
            {name} <strong class="number">{count.toLocaleString()}</strong>
          </button>
        ))}
        <button
          type="button"
          class="chip"
          aria-pressed={idle !== undefined}
          onClick={() => filterBy({ idle: idle ? undefined : 'true' })}
        >
          Applying to nothing
        </button>
      </div>
      <Loaded answer={answer}>
        {(page) =>
          page.total > 0 ? (
            <>
              {page.items.length > 0 && <Table policies={page.items} />}
              <Pager page="policies" query={query} shown={page} />
            </>
          ) : (search ?? type ?? idle) ? (
            <Empty title="No policy matches">Try another search, or take a filter off.</Empty>
          ) : (
            <Empty title="No policies yet">A PropagationPolicy says which objects go to which clusters.</Empty>
          )
        }
      </Loaded>
    </>
  );
}
