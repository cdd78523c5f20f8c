import type { Replies } from '../api.ts';
import { useQuery } from '../live.ts';
import { Actions } from '../parts/actions/index.tsx';
import { Badge } from '../parts/badge.tsx';
import { Message } from '../parts/message.tsx';
import { kindAndNamespace } from '../parts/object-heading.tsx';
import { Revisions } from '../parts/revisions.tsx';
import { RolloutProgress } from '../parts/rollout.tsx';
import { Loaded, Title } from '../parts/states.tsx';
import { linkTo, linkToWorkload, type Route } from '../route.ts';

const Objects = ({ release: { objects, objectCount } }: { release: Replies['release'] }) => (
  <section class="card" aria-label="Objects">
    <h2>Objects</h2>
    {objectCount === 0 && <p class="muted">It has none yet.</p>}
    <ul class="boxes spaced">
      {objects.map(({ workload, state }) => (
        <li key={linkToWorkload(workload)} class="box plain">
          <div class="spread">
            <a href={linkToWorkload(workload)}>{workload.name}</a>
            <Badge state={state} />
          </div>
          <small>{kindAndNamespace(workload)}</small>
        </li>
      ))}
    </ul>
    {objectCount > objects.length && <p class="muted">It has {objectCount - objects.length} more.</p>}
  </section>
);

export function ReleasePage({ query: { namespace, name = '' } }: Pick<Route, 'query'>) {
  const answer = useQuery('release', { namespace, name });
  const above = (
    <>
      <a href={linkTo('rollouts', { namespace })}>{namespace ?? 'Rollouts'}</a> / Release
    </>
  );
  return (
    <>
      <Title text={name} above={above} />
      <Loaded answer={answer}>
        {(release) => (
          <>
            <RolloutProgress rollout={release.rollout}>
              {release.unfinished && (
                <p class="fault">
                  <Message text={release.unfinished} />.
                </p>
              )}
              <Actions on={{ namespace, release: name }} />
            </RolloutProgress>
            <Revisions of={{ namespace, release: name }} rollout={release.rollout} />
            <Objects release={release} />
          </>
        )}
      </Loaded>
    </>
  );
}
