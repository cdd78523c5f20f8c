import type { Replies } from '../api.ts';
import { toneOf } from './badge.tsx';

type Row = Replies['workloads']['items'][number];

export function CopyCell({ copy }: { copy: Row['clusters'][number] | undefined }) {
  if (!copy) return <td class="cell" />;
  const { replicas, readyReplicas, state } = copy;
  const count =
    replicas === undefined ? '' : readyReplicas === undefined ? String(replicas) : `${readyReplicas}/${replicas}`;
  return (
    <td class="cell">
      <span class={`badge number ${toneOf(state)}`} title={state}>
        {count}
        <span class={count ? 'unseen' : undefined}> {state}</span>
      </span>
    </td>
  );
}
