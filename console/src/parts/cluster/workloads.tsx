import { useQuery } from '../../live.ts';
import { linkToWorkload } from '../../route.ts';
import { Badge } from '../badge.tsx';
import { type ListProps, Pager } from '../controls.tsx';
import { CopyCell } from '../copy-cell.tsx';
import { Message } from '../message.tsx';
import { ObjectHeading } from '../object-heading.tsx';
import { Empty, Loaded } from '../states.tsx';

const WORKLOADS_PER_PAGE = 20;

export function ClusterWorkloads({ session, query }: ListProps) {
  const namespace = session.seesEverywhere ? undefined : session.namespaces[0];
  const answer = useQuery('workloads', {
    cluster: query.name,
    namespace,
    continue: query.continue,
    limit: WORKLOADS_PER_PAGE,
    clusterLimit: 1,
  });
  return (
    <Loaded answer={answer}>
      {(page) =>
        page.total === 0 ? (
          <Empty title={`No workloads${namespace ? ` of ${namespace}` : ''} are on it`} />
        ) : (
          <section class="card" aria-label="Its workloads">
            <h2>Workloads{namespace && ` in ${namespace}`}</h2>
            <table class="held">
              <thead>
                <tr>
                  <th scope="col">Workload</th>
                  <th scope="col">Copy here</th>
                  <th scope="col">State in the fleet</th>
                </tr>
              </thead>
              <tbody>
                {page.items.map(({ workload, state, message, clusters }) => (
                  <tr key={linkToWorkload(workload)}>
                    <ObjectHeading object={workload} href={linkToWorkload(workload)} />
                    <CopyCell copy={clusters.find(({ name }) => name === query.name)} />
                    <td>
                      <Badge state={state} />
                      {state !== 'Healthy' && (
                        <small>
                          <Message text={message} />
                        </small>
                      )}
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
            <Pager page="cluster" query={query} shown={page} />
          </section>
        )
      }
    </Loaded>
  );
}
