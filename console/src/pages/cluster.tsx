import { useQuery } from '../live.ts';
import { Actions } from '../parts/actions/index.tsx';
import { StatusBadge } from '../parts/badge.tsx';
import { Drain } from '../parts/cluster/drain.tsx';
import { AgentFacts, Facts, Tags } from '../parts/cluster/facts.tsx';
import { Problems } from '../parts/cluster/problems.tsx';
import { Room } from '../parts/cluster/room.tsx';
import { ClusterWorkloads } from '../parts/cluster/workloads.tsx';
import type { ListProps } from '../parts/controls.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { Timeline } from '../parts/timeline.tsx';
import { linkTo } from '../route.ts';

export function ClusterPage({ session, query }: ListProps) {
  const { name = '' } = query;
  const answer = useQuery('clusters', { name });
  const cluster = answer.data?.items[0];
  return (
    <>
      <Title text={name || 'Cluster'} above={<a href={linkTo('fleet')}>Fleet</a>}>
        {cluster && <StatusBadge statuses={cluster.statuses} />}
      </Title>
      <Loaded answer={answer}>
        {() =>
          cluster ? (
            <>
              <Actions on={{ cluster: name }} />
              <Problems cluster={cluster} />
              <Drain cluster={cluster} />
              <div class="panels">
                <section class="card stack" aria-label="Details">
                  <h2>Details</h2>
                  <Facts cluster={cluster} />
                  <Tags cluster={cluster} />
                </section>
                {cluster.mode === 'Pull' && (
                  <section class="card stack" aria-label="Agent">
                    <h2>Agent</h2>
                    <AgentFacts cluster={cluster} />
                  </section>
                )}
                <section class="card stack" aria-label="Room">
                  <h2>Room</h2>
                  <Room cluster={cluster} />
                </section>
              </div>
              <ClusterWorkloads session={session} query={query} />
              <Timeline of={name} />
            </>
          ) : (
            <Empty title="There is no such cluster">It may have left the fleet.</Empty>
          )
        }
      </Loaded>
    </>
  );
}
