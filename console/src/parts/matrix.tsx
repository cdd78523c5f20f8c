// Workloads and their copies: a column for each cluster while those fit, and otherwise a list in each row.
import { useEffect, useState } from 'preact/hooks';
import type { Replies } from '../api.ts';
import { linkToWorkload } from '../route.ts';
import { Badge } from './badge.tsx';
import { CopyCell, CopyState } from './copy-cell.tsx';
import { Message } from './message.tsx';
import { ObjectHeading } from './object-heading.tsx';

type Row = Replies['workloads']['items'][number];

/** It is also as many copies as a row lists. */
export const MAX_COLUMNS = 8;
const PHONE = matchMedia('(max-width: 720px)');

function useIsPhone(): boolean {
  const [isPhone, setPhone] = useState(PHONE.matches);
  useEffect(() => {
    const update = () => setPhone(PHONE.matches);
    PHONE.addEventListener('change', update);
    return () => PHONE.removeEventListener('change', update);
  }, []);
  return isPhone;
}

const Copies = ({ row: { clusters, moreClusters } }: { row: Row }) => (
  <td>
    <ul class="copies">
      {clusters.map((copy) => (
        <li key={copy.name}>
          {copy.name} <CopyState copy={copy} />
        </li>
      ))}
      {moreClusters && <li class="muted">and {moreClusters.toLocaleString()} more</li>}
    </ul>
  </td>
);

export function Matrix({ rows }: { rows: readonly Row[] }) {
  const names = [...new Set(rows.flatMap(({ clusters }) => clusters.map(({ name }) => name)))];
  const fits = !useIsPhone() && names.length <= MAX_COLUMNS && !rows.some(({ moreClusters }) => moreClusters);
  const columns = fits ? names.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })) : undefined;
  return (
    <div class="card scroller" role="region" aria-label="Workloads by cluster" tabIndex={0}>
      <table class="matrix stacks">
        <thead>
          <tr>
            <th scope="col">Workload</th>
            <th scope="col">State</th>
            {columns?.map((name) => (
              <th key={name} scope="col" class="cell">
                {name}
              </th>
            )) ?? <th scope="col">Copies</th>}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={linkToWorkload(row.workload)}>
              <ObjectHeading object={row.workload} href={linkToWorkload(row.workload)} />
              <td class="state">
                <Badge state={row.state} />
                {row.state !== 'Healthy' && (
                  <small>
                    <Message text={row.message} />
                  </small>
                )}
              </td>
              {columns?.map((name) => <CopyCell key={name} copy={row.clusters.find((one) => one.name === name)} />) ?? (
                <Copies row={row} />
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
