import { useState } from 'preact/hooks';
import type { Reference, Replies } from '../api.ts';
import { useQuery } from '../live.ts';
import { kindInLink, linkToCluster, linkToWorkload } from '../route.ts';
import { Time } from './time.tsx';

type Entry = Replies['timeline']['items'][number];

const LIMITS = [15, 100, 1000];

const TONES: Partial<Record<Entry['type'], string>> = {
  Healthy: 'good',
  Ready: 'good',
  Approved: 'good',
  FailedBack: 'good',
  Placed: 'busy',
  Moved: 'busy',
  Scaled: 'busy',
  Rollout: 'busy',
  Unhealthy: 'warn',
  Evicted: 'warn',
  Paused: 'warn',
  Undone: 'warn',
  Cordoned: 'warn',
  Draining: 'warn',
  Tainted: 'warn',
  NotScheduled: 'bad',
  NotReady: 'bad',
  Halted: 'bad',
};

function Author({ user, impersonator, service, onBehalfOf }: Entry) {
  if (user === undefined) return <>{`by the ${service} service${onBehalfOf ? `, for ${onBehalfOf}` : ''}`}</>;
  return (
    <>
      by <strong>{impersonator ?? user}</strong>
      {impersonator && ` as ${user}`}
    </>
  );
}

/** Says what an entry is about, where that is not the page's own object. */
function About({ subject, own }: { subject: Reference; own: Reference }) {
  const { apiVersion, kind, namespace, name } = subject;
  const isOwn = kindInLink(subject) === kindInLink(own) && namespace === own.namespace && name === own.name;
  if (isOwn || apiVersion.startsWith('work.karmada.io/')) return null;
  const text = `${kind} ${namespace && namespace !== own.namespace ? `${namespace}/` : ''}${name}`;
  if (/^(policy\.karmada\.io|flotilla\.dev)\//.test(apiVersion)) return <>{text}: </>;
  const link = apiVersion.startsWith('cluster.karmada.io/') ? linkToCluster(name) : linkToWorkload(subject);
  return (
    <>
      <a href={link}>{text}</a>:{' '}
    </>
  );
}

/** A workload's, or with a name alone a cluster's. */
export function Timeline({ of }: { of: Reference | string }) {
  const [[limit = 0, ...larger], setLimits] = useState(LIMITS);
  const [withWorkloads, setWithWorkloads] = useState(true);
  const isCluster = typeof of === 'string';
  const { data, failure } = useQuery('timeline', {
    ...(isCluster
      ? { kind: 'clusters.cluster.karmada.io', name: of, workloads: String(withWorkloads) }
      : { kind: kindInLink(of), namespace: of.namespace, name: of.name }),
    limit,
  });
  return (
    <section class="card timeline" aria-label="Timeline">
      <div class="spread">
        <h2>Timeline</h2>
        {isCluster && (
          <button
            type="button"
            class="chip"
            aria-pressed={withWorkloads}
            onClick={() => setWithWorkloads(!withWorkloads)}
          >
            With its workloads
          </button>
        )}
      </div>
      {!data && <p class={failure ? 'fault' : 'muted'}>{failure?.message ?? 'Loading…'}</p>}
      {data?.total === 0 && <p class="muted">Nothing has been recorded.</p>}
      <ol>
        {data?.items.map((entry, index) => (
          <li key={data.total - index} class={TONES[entry.type] ?? 'plain'}>
            <p>
              <About subject={entry.subject} own={data.subject} />
              {entry.message}
            </p>
            <small>
              <Time at={entry.at} /> <Author {...entry} />
            </small>
          </li>
        ))}
      </ol>
      {data && data.total > data.items.length && (
        <p class="spread muted">
          The latest {data.items.length.toLocaleString()} of {data.total.toLocaleString()}
          {larger.length > 0 && (
            <button type="button" onClick={() => setLimits(larger)}>
              Show more
            </button>
          )}
        </p>
      )}
    </section>
  );
}
