import type { Replies } from '../api.ts';
import { useQuery } from '../live.ts';
import { linkToWorkload } from '../route.ts';

const QUOTAS_SHOWN = 20;
const WAITING_SHOWN = 4;

function Row({ quota }: { quota: Replies['quotas']['items'][number] }) {
  const { namespace, name, resources, waiting, waitingCount } = quota;
  return (
    <tr>
      <th scope="row">
        {name}
        <small>{namespace}</small>
      </th>
      <td>
        {resources.map(({ resource, used, limit, enforced }) => (
          <div key={resource}>
            {resource} {used} of {limit}
            {!enforced && <span class="muted">, not enforced</span>}
          </div>
        ))}
      </td>
      <td>
        {waitingCount === 0 && <span class="muted">Nothing</span>}
        <ul class="tags">
          {waiting.slice(0, WAITING_SHOWN).map(({ workload }) => (
            <li key={linkToWorkload(workload)}>
              <a href={linkToWorkload(workload)}>
                {workload.kind.toLowerCase()}/{workload.name}
              </a>
            </li>
          ))}
          {waitingCount > WAITING_SHOWN && <li>and {(waitingCount - WAITING_SHOWN).toLocaleString()} more</li>}
        </ul>
      </td>
    </tr>
  );
}

/** Nothing is drawn if there is no quota, or the user may not list them. */
export function Quotas({ namespace }: { namespace?: string }) {
  const { data } = useQuery('quotas', { namespace, limit: QUOTAS_SHOWN });
  if (!data?.total) return null;
  return (
    <div class="card scroller">
      <table>
        <thead>
          <tr>
            <th scope="col">Quota</th>
            <th scope="col">In use</th>
            <th scope="col">Holds back</th>
          </tr>
        </thead>
        <tbody>
          {data.items.map((quota) => (
            <Row key={`${quota.namespace}/${quota.name}`} quota={quota} />
          ))}
        </tbody>
      </table>
      {data.total > QUOTAS_SHOWN && <p class="muted">Choose a namespace to see the other quotas.</p>}
    </div>
  );
}
