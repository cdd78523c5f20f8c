// The search cache's registries: what each holds against its limits, and what it lacks.
import type { Replies } from '../api.ts';
import { useQuery } from '../live.ts';
import { Badge, inWords, sentence } from './badge.tsx';
import { Loaded } from './states.tsx';
import { StoredAmount } from './usage.tsx';

const REGISTRIES_SHOWN = 20;
const FAULTS_SHOWN = 10;

function Registry({ registry }: { registry: Replies['registries']['items'][number] }) {
  const { name, ready, reason, message, limits, caches } = registry;
  const faults = caches.filter(({ state }) => state !== 'Synced');
  return (
    <li>
      <strong>{name}</strong>
      <div>
        {sentence(message)}
        <StoredAmount used={registry} limits={limits} />
        {faults.slice(0, FAULTS_SHOWN).map(({ cluster, apiVersion, kind, state, message }) => (
          <small key={`${cluster} ${apiVersion} ${kind}`}>
            {kind} on {cluster}: {message || inWords(state)}
          </small>
        ))}
        {faults.length > FAULTS_SHOWN && (
          <small>
            <code>flotilla explain resourceregistry/{name}</code> lists the others.
          </small>
        )}
      </div>
      {ready ? <Badge state="Ready" /> : <span class="badge warn">{inWords(reason)}</span>}
    </li>
  );
}

/** Nothing is drawn for someone who may not list them. */
export function Registries() {
  const answer = useQuery('registries', { limit: REGISTRIES_SHOWN });
  if (answer.failure?.code === 403) return null;
  return (
    <section class="card" aria-label="Registries">
      <h2>Registries</h2>
      <p class="muted">
        A ResourceRegistry has objects cached, for programs that list them often. This page needs none.
      </p>
      <Loaded answer={answer}>
        {({ items, total }) => (
          <>
            <ul class="entries">
              {items.map((registry) => (
                <Registry key={registry.name} registry={registry} />
              ))}
            </ul>
            {total > items.length && (
              <p class="muted">
                <code>kubectl get resourceregistries</code> lists {total - items.length} more.
              </p>
            )}
          </>
        )}
      </Loaded>
    </section>
  );
}
