import type { Replies } from '../api.ts';
import { useQuery } from '../live.ts';
import { Autoscalers } from '../parts/autoscalers.tsx';
import { Badge, sentence, toneOf } from '../parts/badge.tsx';
import { Events } from '../parts/events.tsx';
import { Findings } from '../parts/findings.tsx';
import { Flow } from '../parts/flow.tsx';
import { Reachability } from '../parts/reachability.tsx';
import { Loaded, Title } from '../parts/states.tsx';
import { linkTo, type Route } from '../route.ts';

type Explanation = Replies['explain'];

const Rollout = ({
  rollout: { policy, clusterWide, together, revision, phase, message, stages },
}: {
  rollout: NonNullable<Explanation['rollout']>;
}) => (
  <section class="card" aria-label="Rollout">
    <div class="spread">
      <h2>Rollout of revision {revision}</h2>
      <Badge state={phase} />
    </div>
    <p class="muted">
      {message}. Staged {together && 'with the rest of its release '}by {clusterWide && 'Cluster'}RolloutPolicy {policy}
      .
    </p>
    {stages.length > 0 && (
      <ol class="stages">
        {stages.map((stage) => (
          <li
            key={stage.name}
            class={stage.phase === 'Current' ? toneOf(phase) : stage.phase === 'Passed' ? 'good' : 'plain'}
          >
            <strong>{stage.name}</strong> <span class="muted">{stage.phase.toLowerCase()}</span>
            {stage.approvedBy && <small>approved by {stage.approvedBy}</small>}
            {stage.clusters.map(({ name, revision: held, healthy, unhealthy }) => (
              <small key={name}>
                {name}: revision {held}, {healthy === undefined ? 'held back' : healthy ? 'healthy' : 'not healthy'}
                {unhealthy && ` (${unhealthy.join(', ')})`}
              </small>
            ))}
          </li>
        ))}
      </ol>
    )}
  </section>
);

/** Those that apply are named beside their copies. */
function IdleOverrides({ overrides }: Pick<Explanation, 'overrides'>) {
  const idle = overrides.filter(({ holds }) => !holds);
  if (idle.length === 0) return null;
  return (
    <section class="card" aria-label="Overrides that do not apply">
      <h2>Overrides that do not apply</h2>
      <table>
        <tbody>
          {idle.map(({ policy: { kind, namespace, name }, message }) => (
            <tr key={`${namespace ?? ''}/${name}`}>
              <th scope="row">
                {name}
                <small>{[kind, namespace].filter(Boolean).join(' · ')}</small>
              </th>
              <td class="wide muted">{sentence(message)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export function WorkloadPage({ query: { kind = '', namespace, name = '' } }: Pick<Route, 'query'>) {
  const answer = useQuery('explain', { kind, namespace, name });
  const above = (
    <>
      <a href={linkTo('workloads', { namespace })}>{namespace ?? 'Workloads'}</a> /{' '}
      {answer.data?.workload.kind ?? kind.split('.')[0]}
    </>
  );
  return (
    <>
      <Title text={name} above={above}>
        {answer.data && <Badge state={answer.data.state} />}
      </Title>
      <Loaded answer={answer}>
        {(explanation) => (
          <>
            <Findings findings={explanation.findings} />
            {explanation.findings[0]?.reason !== 'NotFound' && (
              <>
                <Flow explanation={explanation} />
                <Autoscalers autoscalers={explanation.autoscalers} />
                <Reachability reachability={explanation.reachability} />
                <IdleOverrides overrides={explanation.overrides} />
                {explanation.rollout && <Rollout rollout={explanation.rollout} />}
                <Events events={explanation.events} />
              </>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
