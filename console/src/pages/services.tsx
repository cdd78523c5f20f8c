import type { Replies } from '../api.ts';
import { useQuery } from '../live.ts';
import { Badge } from '../parts/badge.tsx';
import { type ListProps, PAGE_SIZE } from '../parts/controls.tsx';
import { counted } from '../parts/counted.ts';
import { EntryList } from '../parts/entry-list.tsx';
import { Message } from '../parts/message.tsx';
import { Empty, Title } from '../parts/states.tsx';
import { linkToService } from '../route.ts';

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
      <EntryList
        session={session}
        query={query}
        page="services"
        label="Services"
        answer={answer}
        empty={
          <Empty title="No service is shared">
            A MultiClusterService, or a ServiceExport and a ServiceImport, lets pods call a Service on other clusters.
          </Empty>
        }
      >
        {(row) => <Row key={linkToService(row.service)} row={row} />}
      </EntryList>
    </>
  );
}
