import type { Replies } from '../api.ts';
import { useQuery } from '../live.ts';
import { Badge, inWords, toneOf } from '../parts/badge.tsx';
import { type ListProps, Pager } from '../parts/controls.tsx';
import { amountOf } from '../parts/quantity.ts';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { linkTo } from '../route.ts';

type Cluster = Replies['clusters']['items'][number];

const CLUSTERS_ON_A_PAGE = 120;
const CROWDED = 0.9;
const RESOURCES = [
  { resource: 'cpu', title: 'CPU', unit: 1, suffix: ' cores' },
  { resource: 'memory', title: 'Memory', unit: 2 ** 30, suffix: ' GiB' },
  { resource: 'pods', title: 'Pods', unit: 1, suffix: '' },
];

function Room({ room: { allocatable, free } }: Pick<Cluster, 'room'>) {
  if (Object.keys(allocatable).length === 0) return <p class="muted">Its room is not known.</p>;
  return (
    <dl class="room">
      {RESOURCES.map(({ resource, title, unit, suffix }) => {
        const [all, left] = [amountOf(allocatable[resource]), Math.max(amountOf(free[resource]), 0)];
        const shown = (amount: number) => (amount / unit).toLocaleString(undefined, { maximumFractionDigits: 1 });
        const used = all > 0 ? 1 - left / all : 0;
        return (
          <div key={resource}>
            <dt>{title}</dt>
            <dd class="number">
              {shown(left)} of {shown(all)}
              {suffix} free
            </dd>
            <dd class={`meter ${used > CROWDED ? 'warn' : 'busy'}`} aria-hidden="true">
              <span style={{ width: `${100 * used}%` }} />
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

function Credentials({ cluster: { name, credentials } }: { cluster: Cluster }) {
  if (!credentials) return null;
  const { warning, expirationTime } = credentials;
  if (!warning) return <p class="muted">Token valid until {local(expirationTime)}</p>;
  return (
    <p class="fault">
      Run <code>flotilla renew {name}</code>: {warning.message}
    </p>
  );
}

const local = (time: string) => new Date(time).toLocaleString();

function Agent({ cluster: { mode, agent } }: { cluster: Cluster }) {
  if (mode !== 'Pull') return null;
  const { version = '', lastContactTime, expirationTime, namespaces, capacityWarning } = agent ?? {};
  const facts = [
    `Agent ${version}`,
    lastContactTime ? `last contact ${local(lastContactTime)}` : 'no contact yet',
    expirationTime && `certificate valid until ${local(expirationTime)}`,
    namespaces && `only in ${namespaces.join(', ')}`,
  ];
  return (
    <>
      <p class="muted">{facts.filter(Boolean).join(' · ')}</p>
      {capacityWarning && <p class="fault">Its room is not used: {capacityWarning}</p>}
    </>
  );
}

function ClusterCard({ cluster }: { cluster: Cluster }) {
  const { name, state, message, kubernetesVersion, provider, region, zones, labels, taints, holds } = cluster;
  return (
    <li class="card cluster">
      <div class="spread">
        <h3>{name}</h3>
        <Badge state={state} />
      </div>
      <p class="muted">{[kubernetesVersion, provider, region, ...zones].filter(Boolean).join(' · ')}</p>
      {state === 'NotReady' && <p class="fault">{message ?? 'It has not been probed yet.'}</p>}
      <Credentials cluster={cluster} />
      <Agent cluster={cluster} />
      <Room room={cluster.room} />
      <ul class="tags" aria-label="Taints and labels">
        {taints.map(({ key, value, effect }) => (
          <li key={key + effect} class="warn">
            {key}
            {value && `=${value}`}:{effect}
          </li>
        ))}
        {cluster.remedyActions?.map((action) => (
          <li key={`remedy:${action}`} class="warn">
            Remedy: {action}
          </li>
        ))}
        {Object.entries(labels).map((pair) => (
          <li key={pair[0]}>{pair.join('=')}</li>
        ))}
      </ul>
      <a href={linkTo('workloads', { cluster: name })}>
        {holds.bindings.toLocaleString()} workload{holds.bindings === 1 ? '' : 's'}, {holds.replicas.toLocaleString()}{' '}
        replica{holds.replicas === 1 ? '' : 's'}
      </a>
    </li>
  );
}

function Overview() {
  const counts = useQuery('workloads', { limit: 1 }).data?.counts ?? {};
  const down = useQuery('services', { available: 'false' }).data?.items.map(({ name }) => name) ?? [];
  return (
    <>
      {down.length > 0 && (
        <p class="banner" role="alert">
          Not running: the {down.join(', ')} service.
        </p>
      )}
      <h2 class="section">Workloads</h2>
      <nav class="tiles" aria-label="Workloads by state">
        {Object.entries(counts)
          .reverse()
          .map(([state, count]) => (
            <a
              key={state}
              class={`card tile ${count > 0 ? toneOf(state) : 'plain'}`}
              href={linkTo('workloads', { state })}
            >
              <strong class="number">{count.toLocaleString()}</strong> {inWords(state)}
            </a>
          ))}
      </nav>
    </>
  );
}

export function FleetPage({ session, query }: ListProps) {
  const answer = useQuery('clusters', { limit: CLUSTERS_ON_A_PAGE, continue: query.continue });
  return (
    <>
      <Title text="Fleet" />
      {session.seesEverywhere && <Overview />}
      <Loaded answer={answer}>
        {(page) =>
          page.total === 0 ? (
            <Empty title="No cluster has joined">
              Add one with <code>flotilla join NAME --cluster-kubeconfig FILE</code>.
            </Empty>
          ) : (
            <>
              <h2 class="section">Clusters</h2>
              <ul class="clusters">
                {page.items.map((cluster) => (
                  <ClusterCard key={cluster.name} cluster={cluster} />
                ))}
              </ul>
              <Pager page="fleet" query={query} shown={page} />
            </>
          )
        }
      </Loaded>
    </>
  );
}
