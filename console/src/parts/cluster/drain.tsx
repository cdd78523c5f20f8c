import { linkToWorkload } from '../../route.ts';
import { sentence } from '../badge.tsx';
import { counted } from '../counted.ts';
import { Time } from '../time.tsx';
import type { OfCluster } from './cluster.ts';

export function DrainProgress({ cluster: { drain } }: OfCluster) {
  if (!drain?.remaining) return null;
  const { moved, remaining, stuck } = drain;
  const all = moved + remaining;
  return (
    <div class="progress">
      <p class="number">
        {moved.toLocaleString()} of {counted(all, 'workload')} moved
        {stuck > 0 && `, and ${stuck.toLocaleString()} cannot move`}
      </p>
      <div class={`meter ${stuck > 0 ? 'warn' : 'busy'}`} aria-hidden="true">
        <span style={{ width: `${(100 * moved) / all}%` }} />
      </div>
    </div>
  );
}

export function Drain({ cluster }: OfCluster) {
  if (!cluster.drain) return null;
  const { since, moved, remaining, stuck, obstacles } = cluster.drain;
  return (
    <section class="card stack" aria-label="Drain">
      <h2>Drain</h2>
      <DrainProgress cluster={cluster} />
      {remaining === 0 && <p>It is drained: {counted(moved, 'workload')} moved.</p>}
      {obstacles.length > 0 && (
        <ul class="obstacles" aria-label="What cannot move">
          {obstacles.map(({ workload, message }) => (
            <li key={linkToWorkload(workload)}>
              <a href={linkToWorkload(workload)}>{[workload.namespace, workload.name].filter(Boolean).join('/')}</a>{' '}
              <span class="muted">{workload.kind}</span>
              <p>{sentence(message)}</p>
            </li>
          ))}
          {stuck > obstacles.length && <li class="muted">And {(stuck - obstacles.length).toLocaleString()} more.</li>}
        </ul>
      )}
      <p class="muted">
        {since && (
          <>
            It began <Time at={since} />.{' '}
          </>
        )}
        <code>flotilla uncordon {cluster.name}</code> {remaining > 0 ? 'calls it off' : 'opens the cluster again'}.
      </p>
    </section>
  );
}
