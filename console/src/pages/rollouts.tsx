import type { Replies } from '../api.ts';
import { useQuery } from '../live.ts';
import { Badge } from '../parts/badge.tsx';
import { type ListProps, PAGE_SIZE } from '../parts/controls.tsx';
import { EntryList } from '../parts/entry-list.tsx';
import { Message } from '../parts/message.tsx';
import { kindAndNamespace } from '../parts/object-heading.tsx';
import { toneOfStage } from '../parts/stages.tsx';
import { Empty, Title } from '../parts/states.tsx';
import { Time } from '../parts/time.tsx';
import { linkToRelease, linkToWorkload } from '../route.ts';

function Row({ rollout }: { rollout: Replies['rollouts']['items'][number] }) {
  const { subject, isRelease, revision, createdAt, phase, message, stages } = rollout;
  return (
    <li>
      <div>
        <a href={isRelease ? linkToRelease(subject) : linkToWorkload(subject)}>{subject.name}</a>
        <small>{kindAndNamespace(isRelease ? { ...subject, kind: 'Release' } : subject)}</small>
      </div>
      <div>
        <Message text={message} />
        {createdAt && (
          <small>
            Revision {revision}, made <Time at={createdAt} />
          </small>
        )}
        {stages.length > 0 && (
          <ol class="stage-strip" aria-label="Stages">
            {stages.map((stage) => (
              <li key={stage.name} class={`pulse ${toneOfStage(stage, phase)}`}>
                {stage.name}
                <span class="unseen">: {stage.phase}</span>
              </li>
            ))}
          </ol>
        )}
      </div>
      <Badge state={phase} />
    </li>
  );
}

export function RolloutsPage({ session, query }: ListProps) {
  const answer = useQuery('rollouts', { namespace: query.namespace, continue: query.continue, limit: PAGE_SIZE });
  return (
    <>
      <Title text="Rollouts" />
      <EntryList
        session={session}
        query={query}
        page="rollouts"
        label="Rollouts"
        answer={answer}
        empty={
          <Empty title="Nothing is staged">
            A RolloutPolicy sends a change to the clusters stage by stage. With <code>together: true</code>, all that it
            selects is one release.
          </Empty>
        }
      >
        {(rollout) => <Row key={linkToWorkload(rollout.subject)} rollout={rollout} />}
      </EntryList>
    </>
  );
}
