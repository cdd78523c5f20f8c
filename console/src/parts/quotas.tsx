// One quota: its use against its limits, across the fleet and on each assigned cluster, and what it holds back.
import type { Replies } from '../api.ts';
import { linkToCluster, linkToWorkload } from '../route.ts';
import { Message } from './message.tsx';
import { amountOf } from './quantity.ts';
import { Usage } from './usage.tsx';

type Quota = Replies['quotas']['items'][number];

const Resource = ({
  resource,
  used,
  limit,
  note,
}: {
  resource: string;
  used?: string;
  limit: string;
  note?: string;
}) => (
  <Usage name={resource} used={amountOf(used)} limit={used === undefined ? undefined : amountOf(limit)}>
    {used === undefined ? `limit ${limit}, use not reported` : `${used} of ${limit}`}
    {note}
  </Usage>
);

function Assignments({ quota: { assignments, assignmentCount, unappliedAssignments } }: { quota: Quota }) {
  if (assignmentCount === 0) return null;
  return (
    <>
      <h3>Assigned to clusters</h3>
      <ul class="boxes">
        {assignments.map(({ clusterName, resources }) => {
          const unapplied = unappliedAssignments.find((one) => one.clusterName === clusterName);
          return (
            <li key={clusterName} class={`box ${unapplied ? 'warn' : 'plain'}`}>
              <a href={linkToCluster(clusterName)}>{clusterName}</a>
              {unapplied && (
                <small class="said">
                  Not in force: <Message text={unapplied.message} />
                </small>
              )}
              <dl class="usage">
                {resources.map((one) => (
                  <Resource key={one.resource} {...one} />
                ))}
              </dl>
            </li>
          );
        })}
      </ul>
      {assignmentCount > assignments.length && (
        <p class="muted">It has {assignmentCount - assignments.length} more assignments.</p>
      )}
    </>
  );
}

function HeldBack({ quota: { waiting, waitingCount } }: { quota: Quota }) {
  if (waitingCount === 0) return null;
  return (
    <>
      <h3>Held back</h3>
      <ul class="entries compact">
        {waiting.map(({ workload, resource, needed, over }) => (
          <li key={linkToWorkload(workload)}>
            <div>
              <a href={linkToWorkload(workload)}>
                {workload.kind.toLowerCase()}/{workload.name}
              </a>
            </div>
            <span>
              It needs {needed} of {resource}, which is {over} too much
            </span>
          </li>
        ))}
      </ul>
      {waitingCount > waiting.length && <p class="muted">It holds back {waitingCount - waiting.length} more.</p>}
    </>
  );
}

export const QuotaCard = ({ quota }: { quota: Quota }) => (
  <section class="card quota" aria-label={`Quota ${quota.namespace}/${quota.name}`}>
    <div class="spread">
      <div>
        <h2>{quota.name}</h2>
        <small>FederatedResourceQuota · {quota.namespace}</small>
      </div>
      {quota.waitingCount > 0 && <span class="badge warn">Holds back {quota.waitingCount}</span>}
    </div>
    <dl class="usage">
      {quota.resources.map(({ enforced, ...one }) => (
        <Resource key={one.resource} {...one} note={enforced ? undefined : ', not enforced'} />
      ))}
    </dl>
    <Assignments quota={quota} />
    <HeldBack quota={quota} />
  </section>
);
