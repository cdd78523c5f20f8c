import type { Replies } from '../api.ts';
import { useQuery } from '../live.ts';
import { Autoscalers } from '../parts/autoscalers.tsx';
import { Badge, sentence } from '../parts/badge.tsx';
import { Events } from '../parts/events.tsx';
import { Findings } from '../parts/findings.tsx';
import { Flow } from '../parts/flow.tsx';
import { Reachability } from '../parts/reachability.tsx';
import { WorkloadRollout } from '../parts/rollout.tsx';
import { Loaded, Title } from '../parts/states.tsx';
import { linkTo, type Route } from '../route.ts';

type Explanation = Replies['explain'];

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
                <WorkloadRollout explanation={explanation} />
                <Events events={explanation.events} />
              </>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
