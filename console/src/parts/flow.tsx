// The explanation, drawn as template → policy → clusters → copies.
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Replies } from '../api.ts';
import { linkToPolicy } from '../route.ts';
import { Badge, sentence, toneOf } from './badge.tsx';
import { LastSeen } from './copy-cell.tsx';
import { counted } from './counted.ts';
import { Differences } from './differences.tsx';
import { Message } from './message.tsx';
import { OverriddenBy } from './overrides.tsx';
import { CopyPods } from './pods/copy-pods.tsx';

type Explanation = Replies['explain'];
type ExplainedCluster = Explanation['clusters'][number];

const MAX_PASSED_OVER = 6;
const COPIES_AT_A_TIME = 20;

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
  copy: { state, message, replicas, readyReplicas, lastSeen, differences },
  children,
}: {
  copy: NonNullable<ExplainedCluster['copy']>;
  children: ComponentChildren;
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
      {message && (
        <small class="said">
          <Message text={message} />
        </small>
      )}
      {children}
      <Differences differences={differences} />
    </div>
  );
}

function Branch({
  cluster: { name, chosen, replicas, verdict, copy },
  applied,
  podsOf,
}: {
  applied: Explanation['appliedOverrides'];
  cluster: ExplainedCluster;
  podsOf?: Explanation['workload'];
}) {
  return (
    <li class={`branch ${chosen ? 'chosen' : ''}`}>
      <div class={`node ${chosen || copy ? '' : 'absent'} ${copy ? 'linked' : ''}`}>
        <strong>{name}</strong>
        <small>
          {chosen && replicas !== undefined ? counted(replicas, 'replica') : <Message text={sentence(verdict)} />}
        </small>
      </div>
      {copy && (
        <Copy copy={copy}>
          <OverriddenBy cluster={name} applied={applied} />
        </Copy>
      )}
      {copy && podsOf && <CopyPods workload={podsOf} cluster={name} />}
    </li>
  );
}

export function Flow({ explanation }: { explanation: Explanation }) {
  const { workload, binding, clusters } = explanation;
  const [limit, setLimit] = useState(COPIES_AT_A_TIME);
  const involved = clusters.filter(({ chosen, copy }) => chosen || copy);
  const passedOver = clusters.slice(involved.length);
  const isWell = ({ copy }: ExplainedCluster) => Number(copy?.state === 'Healthy');
  // Where not all fit, those in trouble come first.
  if (involved.length > COPIES_AT_A_TIME) involved.sort((a, b) => isWell(a) - isWell(b));
  const shown = [...involved.slice(0, limit), ...passedOver.slice(0, MAX_PASSED_OVER)];
  const rest = passedOver.slice(MAX_PASSED_OVER);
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
          {shown.map((cluster) => (
            <Branch
              key={cluster.name}
              cluster={cluster}
              applied={explanation.appliedOverrides}
              podsOf={explanation.hasPods ? workload : undefined}
            />
          ))}
        </ul>
        {involved.length > limit && (
          <p class="more muted">
            {limit} of {involved.length.toLocaleString()} copies are shown, any that are not healthy first.{' '}
            <button type="button" class="link" onClick={() => setLimit(2 * limit)}>
              Show more
            </button>
          </p>
        )}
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
