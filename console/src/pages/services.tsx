import type { Replies } from '../api.ts';
import { useQuery } from '../live.ts';
import { Badge } from '../parts/badge.tsx';
import { type ListProps, NamespacePicker, PAGE_SIZE, Pager } from '../parts/controls.tsx';
import { Message } from '../parts/message.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { linkToService } from '../route.ts';

const counted = (count: number, noun: string) => `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;

function Row({ row }: { row: Replies['shared-services']['items'][number] }) {
  const { service, state, message, providers, consumers, readyEndpoints } = row;
  return (
    <li>
      <div>
        <a href={linkToService(service)}>{service.name}</a>
        <small>
          {service.kind} · {service.namespace}
        </small>
      </div>
      <div>
        <Message text={message} />
        <small>
          {counted(providers, 'provider')} · {counted(readyEndpoints, 'ready endpoint')} ·{' '}
          {counted(consumers, 'consumer')}
        </small>
      </div>
      <Badge state={state} />
    </li>
  );
}

export function ServicesPage({ session, query }: ListProps) {
  const answer = useQuery('shared-services', {
    namespace: query.namespace,
    continue: query.continue,
    limit: PAGE_SIZE,
  });
  return (
    <>
      <Title text="Services across clusters" />
      <div class="filters">
        <NamespacePicker session={session} query={query} />
      </div>
      <Loaded answer={answer}>
        {(page) =>
          page.total === 0 ? (
            <Empty title="No service is shared">
              A MultiClusterService, or a ServiceExport and a ServiceImport, lets pods call a Service on other clusters.
            </Empty>
          ) : (
            <>
              <ul class="card entries" aria-label="Services">
                {page.items.map((row) => (
                  <Row key={linkToService(row.service)} row={row} />
                ))}
              </ul>
              <Pager page="services" query={query} shown={page} />
            </>
          )
        }
      </Loaded>
    </>
  );
}
