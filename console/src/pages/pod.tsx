import { toneOf } from '../parts/badge.tsx';
import type { ListProps } from '../parts/controls.tsx';
import { Message } from '../parts/message.tsx';
import { Answered } from '../parts/pods/answered.tsx';
import { Log } from '../parts/pods/log.tsx';
import { Containers, MemberEvents, PodBadge } from '../parts/pods/pod.tsx';
import { Loaded, Title } from '../parts/states.tsx';
import { Time } from '../parts/time.tsx';
import { useMemberQuery } from '../poll.ts';
import { linkTo, linkToCluster } from '../route.ts';

export function PodPage({ session, query: { cluster = '', namespace = '', name = '' } }: ListProps) {
  const place = { cluster, namespace, name };
  const answer = useMemberQuery('pod', place);
  const above = (
    <>
      {session.seesClusters ? <a href={linkToCluster(cluster)}>{cluster}</a> : cluster} /{' '}
      <a href={linkTo('workloads', { namespace })}>{namespace}</a> / Pod
    </>
  );
  return (
    <>
      <Title text={name} above={above}>
        {answer.data && <PodBadge pod={answer.data.pod} />}
      </Title>
      <Loaded answer={answer}>
        {({ pod, ...events }) => (
          <Answered answer={answer}>
            {() => (
              <>
                {pod.message && (
                  <p class={`finding ${toneOf(pod.state)}`}>
                    <Message text={pod.message} />
                  </p>
                )}
                <section class="card pod-details" aria-label="Log">
                  <h2>Log</h2>
                  <Log place={place} pod={pod} />
                </section>
                <section class="card pod-details" aria-label="Containers">
                  <h2>Containers</h2>
                  <p class="muted">
                    {pod.node ? `On the node ${pod.node}.` : 'It has no node.'}{' '}
                    {pod.createdAt && (
                      <>
                        Created <Time at={pod.createdAt} />.
                      </>
                    )}
                  </p>
                  <Containers pod={pod} />
                </section>
                <section class="card pod-details" aria-label="Events">
                  <h2>Events</h2>
                  <MemberEvents {...events} />
                </section>
              </>
            )}
          </Answered>
        )}
      </Loaded>
    </>
  );
}
