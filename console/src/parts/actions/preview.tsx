// What an action would change.
import type { Replies } from '../../api.ts';
import { Badge, sentence } from '../badge.tsx';
import { counted } from '../counted.ts';
import { kindAndNamespace } from '../object-heading.tsx';

type Plan = NonNullable<Replies['preview']['plan']>;
type Workload = Plan['workloads'][number];
type Change = Workload['clusters'][number];

const CLUSTERS_SHOWN = 30;

const revisionName = (revision: number) => (revision ? `revision ${revision}` : 'nothing');

/** If there is no room for all, those that change. */
function changingFirst(clusters: NonNullable<Plan['rollout']>['clusters']) {
  if (clusters.length <= CLUSTERS_SHOWN) return clusters;
  const stays = ({ before, after }: (typeof clusters)[number]) => Number(before === after);
  return clusters.toSorted((a, b) => stays(a) - stays(b)).slice(0, CLUSTERS_SHOWN);
}

const Revisions = ({ rollout: { revision, cause, phase, message, clusters } }: Required<Pick<Plan, 'rollout'>>) => (
  <section aria-label="Revisions">
    <div class="spread">
      <h3>Afterwards</h3>
      <Badge state={phase} />
    </div>
    <p>{message}.</p>
    <small>
      Revision {revision}: {cause}
    </small>
    <ul class="moves">
      {changingFirst(clusters).map(({ name, before, after }) => (
        <li key={name} class={before === after ? 'plain' : 'busy'}>
          <strong>{name}</strong>{' '}
          <span>
            {before === after ? `keeps ${revisionName(before)}` : `${revisionName(before)} → ${revisionName(after)}`}
          </span>
        </li>
      ))}
      {clusters.length > CLUSTERS_SHOWN && (
        <li class="plain">and {counted(clusters.length - CLUSTERS_SHOWN, 'more cluster')}</li>
      )}
    </ul>
  </section>
);

function describeChange({ change, before = 0, after = 0 }: Change): string {
  if (change === 'suspended') return 'is sent nothing, since dispatching is suspended';
  if (change === 'add') return after > 0 ? `gets a copy with ${counted(after, 'replica')}` : 'gets a copy';
  if (change === 'remove') return before > 0 ? `loses its copy with ${counted(before, 'replica')}` : 'loses its copy';
  return before === after ? 'is updated' : `${before} → ${counted(after, 'replica')}`;
}

const TONES = { add: 'good', remove: 'warn', change: 'busy', resume: 'busy', suspended: 'plain' };

/** Each once, however many clusters it is made on. */
function Fields({ clusters }: Pick<Workload, 'clusters'>) {
  const fields = new Map<string, Change['differences'][number] & { on: string[] }>();
  for (const { name, differences } of clusters) {
    for (const one of differences) {
      const key = JSON.stringify(one);
      fields.set(key, { ...one, on: [...(fields.get(key)?.on ?? []), name] });
    }
  }
  if (fields.size === 0) return null;
  return (
    <ul class="changed-fields" aria-label="Fields">
      {[...fields].map(([key, { path, before, after, on }]) => (
        <li key={key}>
          <code>{path}</code> {before ?? 'unset'} → <strong>{after ?? 'unset'}</strong>
          {on.length < clusters.length && <span class="muted"> on {on.join(', ')}</span>}
        </li>
      ))}
      {clusters.some(({ moreDifferences }) => moreDifferences > 0) && <li class="muted">More fields change.</li>}
    </ul>
  );
}

const WorkloadChange = ({ change: { workload, problem, clusters, moreClusters, hidden } }: { change: Workload }) => (
  <li>
    <strong>{workload.name}</strong> <span class="muted">{kindAndNamespace(workload)}</span>
    {problem && <p class="fault">{problem.message}</p>}
    <ul class="moves">
      {clusters.map((one) => (
        <li key={one.name} class={TONES[one.change]}>
          <strong>{one.name}</strong> <span>{describeChange(one)}</span>
        </li>
      ))}
      {moreClusters > 0 && <li class="plain">and {counted(moreClusters, 'more cluster')}</li>}
    </ul>
    <Fields clusters={clusters} />
    {hidden && <small>You may not read the fields that change.</small>}
  </li>
);

export function PlanPreview({
  plan: { rollout, workloads, moreWorkloads, changed, unplaceable, notes },
}: {
  plan: Plan;
}) {
  return (
    <>
      {rollout && <Revisions rollout={rollout} />}
      <section aria-label="Workloads">
        <h3>
          {changed === 0 ? 'No workload would change now' : `${counted(changed, 'workload')} would change`}
          {unplaceable > 0 && <span class="fault">, and {unplaceable} cannot be placed elsewhere</span>}
        </h3>
        <ul class="changed-workloads">
          {workloads.map((change) => (
            <WorkloadChange key={JSON.stringify(change.workload)} change={change} />
          ))}
        </ul>
        {moreWorkloads > 0 && <small>These are the first {workloads.length}.</small>}
        {notes.map((note) => (
          <small key={note}>{note}</small>
        ))}
      </section>
    </>
  );
}

export const NoPreview = ({ why }: { why: string }) => (
  <div class="finding warn">
    There is no preview. <span class="advice">{sentence(why)}. You can still go ahead.</span>
  </div>
);
