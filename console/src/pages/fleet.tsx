import { useQuery } from '../live.ts';
import { inWords, StatusBadge, toneOf } from '../parts/badge.tsx';
import type { OfCluster } from '../parts/cluster/cluster.ts';
import { DrainProgress } from '../parts/cluster/drain.tsx';
import { AgentFacts, holdingsInWords, Tags } from '../parts/cluster/facts.tsx';
import { Problems } from '../parts/cluster/problems.tsx';
import { Room } from '../parts/cluster/room.tsx';
import { type ListProps, Pager, Search, StateChips } from '../parts/controls.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { filterBy, linkTo, linkToCluster } from '../route.ts';

const CLUSTERS_PER_PAGE = 60;

function ClusterCard({ cluster }: OfCluster) {
  const { name, statuses, mode, kubernetesVersion, provider, region, zones } = cluster;
  return (
    <li class="card cluster">
      <div class="spread">
        <h3>
          <a href={linkToCluster(name)}>{name}</a>
        </h3>
        <StatusBadge statuses={statuses} />
      </div>
      <p class="muted">{[mode, kubernetesVersion, provider, region, ...zones].filter(Boolean).join(' · ')}</p>
      <Problems cluster={cluster} />
      <DrainProgress cluster={cluster} />
      {mode === 'Pull' && <AgentFacts cluster={cluster} />}
      <Room cluster={cluster} />
      <Tags cluster={cluster} />
      <a href={linkTo('workloads', { cluster: name })}>{holdingsInWords(cluster)}</a>
    </li>
  );
}

function Filters({ query, counts }: Pick<ListProps, 'query'> & { counts: Record<string, number> | undefined }) {
  return (
    <div class="filters">
      <Search value={query.search} />
      <select
        aria-label="Mode"
        value={query.mode ?? ''}
        onChange={({ currentTarget }) => filterBy({ mode: currentTarget.value || undefined })}
      >
        <option value="">Push and Pull</option>
        <option value="Push">Push</option>
        <option value="Pull">Pull, with an agent</option>
      </select>
      <StateChips query={query} filter="status" counts={counts} />
    </div>
  );
}

function Overview() {
  const counts = useQuery('workloads', { limit: 1, clusterLimit: 1 }).data?.counts ?? {};
  const down = useQuery('services', { available: 'false' }).data?.items.map(({ name }) => name) ?? [];
  return (
    <>
      {down.length > 0 && (
        <p class="banner" role="alert">
          Not running: the {down.join(', ')} service.
        </p>
      )}
      <h2 class="section">Workloads</h2>
      <nav class="tiles" aria-label="Workloads by state">
        {Object.entries(counts)
          .reverse()
          .map(([state, count]) => (
            <a
              key={state}
              class={`card tile ${count > 0 ? toneOf(state) : 'plain'}`}
              href={linkTo('workloads', { state })}
            >
              <strong class="number">{count.toLocaleString()}</strong> {inWords(state)}
            </a>
          ))}
      </nav>
    </>
  );
}

export function FleetPage({ session, query }: ListProps) {
  const { search, mode, status } = query;
  const answer = useQuery('clusters', { search, mode, status, limit: CLUSTERS_PER_PAGE, continue: query.continue });
  return (
    <>
      <Title text="Fleet" />
      {session.seesEverywhere && <Overview />}
      <h2 class="section">Clusters</h2>
      <Filters query={query} counts={answer.data?.counts} />
      <Loaded answer={answer}>
        {(page) =>
          page.total > 0 ? (
            <>
              <ul class="clusters">
                {page.items.map((cluster) => (
                  <ClusterCard key={cluster.name} cluster={cluster} />
                ))}
              </ul>
              <Pager page="fleet" query={query} shown={page} />
            </>
          ) : (search ?? mode ?? status) ? (
            <Empty title="No cluster matches">Try another search, or take a filter off.</Empty>
          ) : (
            <Empty title="No cluster has joined">
              Add one with <code>flotilla join NAME --cluster-kubeconfig FILE</code>.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
