import type { Replies } from '../api.ts';
import { useQuery } from '../live.ts';
import { type ListProps, NamespacePicker, PAGE_SIZE, Pager } from '../parts/controls.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { filterBy, linkToPolicy, linkToWorkload } from '../route.ts';

const CLAIMS_SHOWN = 4;

function Row({ policy }: { policy: Replies['policies']['items'][number] }) {
  const { kind, namespace, name, priority, preemption, claims, claimCount } = policy;
  return (
    <tr>
      <th scope="row">
        <a href={linkToPolicy(policy)}>{name}</a>
        <small>{[kind, namespace].filter(Boolean).join(' · ')}</small>
      </th>
      <td class="number">
        {priority}
        {preemption === 'Always' && <span class="muted">, preempts</span>}
      </td>
      <td>
        {claimCount === 0 && <span class="badge warn">Nothing</span>}
        <ul class="tags">
          {claims.slice(0, CLAIMS_SHOWN).map((claim) => (
            <li key={linkToWorkload(claim)}>
              <a href={linkToWorkload(claim)}>
                {claim.kind.toLowerCase()}/{claim.name}
              </a>
            </li>
          ))}
          {claimCount > CLAIMS_SHOWN && <li>and {(claimCount - CLAIMS_SHOWN).toLocaleString()} more</li>}
        </ul>
      </td>
    </tr>
  );
}

export function PoliciesPage({ session, query }: ListProps) {
  const { namespace, idle } = query;
  const answer = useQuery('policies', { namespace, idle, continue: query.continue, limit: PAGE_SIZE });
  return (
    <>
      <Title text="Policies" />
      <div class="filters">
        <NamespacePicker session={session} query={query} />
        <button
          type="button"
          class="chip"
          aria-pressed={idle !== undefined}
          onClick={() => filterBy({ idle: idle ? undefined : 'true' })}
        >
          Holding nothing
        </button>
      </div>
      <Loaded answer={answer}>
        {(page) =>
          page.total === 0 ? (
            <Empty title={idle ? 'Every policy holds something' : 'No policies yet'}>
              {!idle && 'A PropagationPolicy says which objects go to which clusters.'}
            </Empty>
          ) : (
            <>
              <div class="card scroller">
                <table>
                  <thead>
                    <tr>
                      <th scope="col">Policy</th>
                      <th scope="col">Priority</th>
                      <th scope="col">Holds</th>
                    </tr>
                  </thead>
                  <tbody>
                    {page.items.map((policy) => (
                      <Row key={linkToPolicy(policy)} policy={policy} />
                    ))}
                  </tbody>
                </table>
              </div>
              <Pager page="policies" query={query} shown={page} />
            </>
          )
        }
      </Loaded>
    </>
  );
}
