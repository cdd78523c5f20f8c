// A rollout's history, and how any two of its revisions differ.
import type { Replies } from '../api.ts';
import { useQuery } from '../live.ts';
import { filterBy, useRoute } from '../route.ts';
import { Badge, sentence } from './badge.tsx';
import type { Rollout } from './stages.tsx';
import { Loaded } from './states.tsx';
import { Time } from './time.tsx';

/** Whose revisions they are, as `/revision-diff` takes it. */
type Subject = { readonly namespace?: string } & ({ readonly release: string } | { readonly binding: string });
type Change = Replies['revision-diff']['changes'][number];

const DIFFERENCES_SHOWN = 200;
const TONES = { added: 'good', changed: 'busy', deleted: 'bad' } as const;

const Side = ({ mark, label, value }: { mark: string; label: string; value: string }) => (
  <>
    <span aria-hidden="true">{mark}</span>
    <span>
      <span class="unseen">{label} </span>
      {value}
    </span>
  </>
);

const ChangedObject = ({ change: { object, change, hidden, differences } }: { change: Change }) => (
  <li>
    <div class="spread">
      <h3>
        {object.kind} {object.name}
      </h3>
      <span class={`badge ${TONES[change]}`}>{sentence(change)}</span>
    </div>
    {hidden && <p class="muted">You may not read it.</p>}
    {differences.slice(0, DIFFERENCES_SHOWN).map(({ path, before, after }) => (
      <div key={path} class="difference">
        <div>{path}</div>
        {before !== undefined && (
          <del class="bad">
            <Side mark="−" label="was" value={before} />
          </del>
        )}
        {after !== undefined && (
          <ins class="good">
            <Side mark="+" label="is" value={after} />
          </ins>
        )}
      </div>
    ))}
    {differences.length > DIFFERENCES_SHOWN && (
      <p class="muted">
        <code>flotilla rollout diff</code> shows {differences.length - DIFFERENCES_SHOWN} more.
      </p>
    )}
  </li>
);

function Diff({ of, from, to }: { of: Subject; from: number; to: number }) {
  return (
    <Loaded answer={useQuery('revision-diff', { ...of, from, to })}>
      {({ changes }) =>
        changes.length === 0 ? (
          <p class="muted">They are the same.</p>
        ) : (
          <ul class="changes">
            {changes.map((change) => (
              <ChangedObject key={JSON.stringify(change.object)} change={change} />
            ))}
          </ul>
        )
      }
    </Loaded>
  );
}

const RevisionPicker = ({ side, value, kept }: { side: 'From' | 'To'; value: number; kept: readonly number[] }) => (
  <label>
    {side}{' '}
    <select value={value} onChange={({ currentTarget }) => filterBy({ [side.toLowerCase()]: currentTarget.value })}>
      {kept.toReversed().map((revision) => (
        <option key={revision} value={revision}>
          {revision > 0 ? `revision ${revision}` : 'nothing'}
        </option>
      ))}
    </select>
  </label>
);

/** The address holds the two revisions. Without them, it compares as `flotilla rollout diff` does. */
function Changes({ of, rollout: { history, revision: latest } }: { of: Subject; rollout: Rollout }) {
  const { query } = useRoute();
  const kept = [...('release' in of ? [0] : []), ...history.map(({ revision }) => revision)];
  if (kept.length < 2) return null;
  const chosen = (text: string | undefined) => kept.find((revision) => String(revision) === text);
  const to = chosen(query.to) ?? latest;
  const earlier = history.filter(({ revision }) => revision < to);
  const usual = earlier.findLast(({ completed }) => completed) ?? earlier.at(-1);
  const from = chosen(query.from) ?? usual?.revision ?? Math.min(...kept);
  return (
    <section class="card revisions" aria-label="Changes">
      <div class="spread">
        <h2>Changes</h2>
        <div class="filters">
          <RevisionPicker side="From" value={from} kept={kept} />
          <RevisionPicker side="To" value={to} kept={kept} />
        </div>
      </div>
      <Diff key={`${from} ${to}`} of={of} from={from} to={to} />
    </section>
  );
}

const History = ({ rollout }: { rollout: Rollout }) => (
  <section class="card revisions" aria-label="Revisions">
    <h2>Revisions</h2>
    <ol class="entries">
      {rollout.history.toReversed().map(({ revision, createdAt, cause, completed, undone, approvals }) => (
        <li key={revision}>
          <strong class="number">Revision {revision}</strong>
          <div>
            {cause}
            <small>
              <Time at={createdAt} />
            </small>
            {approvals.map(({ stage, by }) => (
              <small key={stage}>
                {by} approved {stage}
              </small>
            ))}
          </div>
          <Badge
            state={
              undone ? 'Undone' : completed ? 'Complete' : revision === rollout.revision ? rollout.phase : 'Superseded'
            }
          />
        </li>
      ))}
    </ol>
  </section>
);

export const Revisions = ({ of, rollout }: { of: Subject; rollout: Rollout }) => (
  <>
    <Changes of={of} rollout={rollout} />
    {rollout.history.length > 0 && <History rollout={rollout} />}
  </>
);
