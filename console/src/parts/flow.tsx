// The explanation, drawn as template → policy → clusters → copies.
import type { Replies } from '../api.ts';
import { linkToPolicy } from '../route.ts';
import { Badge, sentence, toneOf } from './badge.tsx';
import { LastSeen } from './copy-cell.tsx';
import { counted } from './counted.ts';
import { Differences } from './differences.tsx';
import { CopyPods } from './pods/copy-pods.tsx';

type Explanation = Replies['explain'];
type ExplainedCluster = Explanation['clusters'][number];

const MAX_PASSED_OVER = 6;

const WITHOUT_POLICY: Readonly<Record<string, string>> = {
  submitted: 'Its binding was submitted, and needs none',
  dependency: 'It follows the workloads that need it',
  released: 'Its last policy has let it go',
};

function Policies({ policies, binding, clusters }: Explanation) {
  // Only a Namespace has clusters and no binding.
  const isPlaced = binding !== undefined || clusters.length > 0;
  const holder = policies.find(({ holds }) => holds);
  return (
    <ul class="column">
      {!holder && (
        <li class={`node ${isPlaced ? 'linked' : 'absent'}`}>
          <strong>No policy</strong>
          <small>
            {WITHOUT_POLICY[binding?.origin ?? ''] ?? (isPlaced ? 'A namespace needs none' : 'Nothing selects it')}
          </small>
        </li>
      )}
      {policies
        .toSorted((a, b) => Number(b.holds) - Number(a.holds))
        .map(({ policy, holds, message }) => (
          <li
            key={`${policy.kind}/${policy.namespace ?? ''}/${policy.name}`}
            class={`node ${holds ? (binding ? 'linked' : '') : 'absent'}`}
          >
            <small>{policy.kind}</small>
            {policy.kind === 'MultiClusterService' ? (
              <strong>{policy.name}</strong>
            ) : (
              <a href={linkToPolicy(policy)}>{policy.name}</a>
            )}
            <small>{sentence(message)}</small>
          </li>
        ))}
    </ul>
  );
}

function Copy({
  copy: { state, message, replicas, readyReplicas, lastSeen, overrides, differences },
}: {
  copy: NonNullable<ExplainedCluster['copy']>;
}) {
  return (
    <div class={`node copy ${toneOf(state)}`}>
      <div class="spread">
        <Badge state={state} />
        {readyReplicas !== undefined && (
          <span class="number">
            {readyReplicas} of {replicas} ready
          </span>
        )}
      </div>
      <LastSeen lastSeen={lastSeen} />
      {message && <small class="said">{message}</small>}
      {overrides.length > 0 && <small>Overridden by {overrides.join(', ')}</small>}
      <Differences differences={differences} />
    </div>
  );
}

function Branch({
  cluster: { name, chosen, replicas, verdict, copy },
  podsOf,
}: {
  cluster: ExplainedCluster;
  podsOf?: Explanation['workload'];
}) {
  return (
    <li class={`branch ${chosen ? 'chosen' : ''}`}>
      <div class={`node ${chosen || copy ? '' : 'absent'} ${copy ? 'linked' : ''}`}>
        <strong>{name}</strong>
        <small>{chosen && replicas !== undefined ? counted(replicas, 'replica') : sentence(verdict)}</small>
      </div>
      {copy && <Copy copy={copy} />}
      {copy && podsOf && <CopyPods workload={podsOf} cluster={name} />}
    </li>
  );
}

export function Flow({ explanation }: { explanation: Explanation }) {
  const { workload, binding, clusters } = explanation;
  const shown = clusters.filter(({ chosen, copy }) => chosen || copy).length + MAX_PASSED_OVER;
  const rest = clusters.slice(shown);
  return (
    <section class="card flow" aria-label="From template to copies">
      <div>
        <h2>Template</h2>
        <div class="node linked">
          <small>{workload.kind}</small>
          <strong>{workload.name}</strong>
          <small>{binding?.replicas ? counted(binding.replicas, 'replica') : workload.apiVersion}</small>
        </div>
      </div>
      <div>
        <h2>Policy</h2>
        <Policies {...explanation} />
      </div>
      <div>
        <div class="pair">
          <h2>Clusters</h2>
          <h2>Copies</h2>
        </div>
        {clusters.length === 0 && <p class="muted nowhere">It has not been placed anywhere.</p>}
        <ul class="branches">
          {clusters.slice(0, shown).map((cluster) => (
            <Branch key={cluster.name} cluster={cluster} podsOf={explanation.hasPods ? workload : undefined} />
          ))}
        </ul>
        {rest.length > 0 && (
          <details>
            <summary>{rest.length} more were not chosen</summary>
            <ul>
              {rest.map(({ name, verdict }) => (
                <li key={name}>
                  {name} <span class="muted">{verdict}</span>
                </li>
              ))}
            </ul>
          </details>
        )}
      </div>
    </section>
  );
}
