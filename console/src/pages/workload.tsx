import { useQuery } from '../live.ts';
import { Autoscalers } from '../parts/autoscalers.tsx';
import { Badge } from '../parts/badge.tsx';
import { Events } from '../parts/events.tsx';
import { Findings } from '../parts/findings.tsx';
import { Flow } from '../parts/flow.tsx';
import { Overrides } from '../parts/overrides.tsx';
import { Reachability } from '../parts/reachability.tsx';
import { WorkloadRollout } from '../parts/rollout.tsx';
import { Loaded, Title } from '../parts/states.tsx';
import { Timeline } from '../parts/timeline.tsx';
import { linkTo, type Route } from '../route.ts';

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
                <Overrides explanation={explanation} />
                <Autoscalers autoscalers={explanation.autoscalers} />
                <Reachability reachability={explanation.reachability} />
                <WorkloadRollout explanation={explanation} />
                <Timeline of={explanation.workload} />
                <Events events={explanation.events} />
              </>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
