import { useQuery } from '../live.ts';
import { Badge } from '../parts/badge.tsx';
import { type ListProps, NamespacePicker, Pager } from '../parts/controls.tsx';
import { QuotaCard } from '../parts/quotas.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { StoredAmount } from '../parts/usage.tsx';

const QUOTAS_PER_PAGE = 20;
const NAMESPACES_SHOWN = 24;

/** The chosen namespace's, or else those that have reached a cap. */
function Storage({ namespace }: { namespace: string | undefined }) {
  const answer = useQuery('storage', namespace ? { namespace } : { full: 'true', limit: NAMESPACES_SHOWN });
  return (
    <section class="card" aria-label="Storage">
      <h2>Storage on the control plane</h2>
      <Loaded answer={answer}>
        {({ items, total }) => (
          <>
            {total === 0 && (
              <p class="muted">
                {namespace
                  ? 'This namespace cannot have a cap.'
                  : 'No namespace has reached its cap. Choose one to see what it stores.'}
              </p>
            )}
            {total > 0 && (
              <ul class="boxes spaced">
                {items.map(({ namespace: name, used, cap, full }) => (
                  <li key={name} class={`box ${full ? 'bad' : 'plain'}`}>
                    <div class="spread">
                      <strong>{name}</strong>
                      {full && <Badge state="Full" />}
                    </div>
                    <StoredAmount used={used} limits={cap} />
                  </li>
                ))}
              </ul>
            )}
            {total > items.length && <p class="muted">{total - items.length} more are full.</p>}
          </>
        )}
      </Loaded>
    </section>
  );
}

export function QuotasPage({ session, query }: ListProps) {
  const { namespace } = query;
  const answer = useQuery('quotas', { namespace, continue: query.continue, limit: QUOTAS_PER_PAGE });
  return (
    <>
      <Title text="Quotas" />
      <div class="filters">
        <NamespacePicker session={session} query={query} />
      </div>
      <Loaded answer={answer}>
        {(page) => (
          <>
            {page.total === 0 && (
              <Empty title="No quotas">
                A FederatedResourceQuota limits what a namespace's workloads use on all clusters together.
              </Empty>
            )}
            {page.items.map((quota) => (
              <QuotaCard key={`${quota.namespace}/${quota.name}`} quota={quota} />
            ))}
            <Pager page="quotas" query={query} shown={page} />
          </>
        )}
      </Loaded>
      {namespace !== '' && <Storage key={namespace} namespace={namespace} />}
    </>
  );
}
