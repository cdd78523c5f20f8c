import type { Replies } from '../api.ts';
import { Badge, sentence } from './badge.tsx';
import { Message } from './message.tsx';
import { ReplicaPlot, type Scaling } from './replica-plot.tsx';
import { Time } from './time.tsx';

type Autoscaler = NonNullable<Replies['explain']['autoscalers']>[number];

const Rescales = ({ scaling }: { scaling: Scaling }) =>
  scaling.rescales.length === 0 ? (
    <p class="muted">It has not changed the replicas yet.</p>
  ) : (
    <>
      <ReplicaPlot scaling={scaling} />
      <ol class="entries compact" aria-label="Changes of replicas">
        {scaling.rescales.toReversed().map(({ time, from, to, reason }, index) => (
          <li key={index}>
            <strong class="number">
              From {from} to {to}
            </strong>
            <span>{sentence(reason)}</span>
            <small>
              <Time at={time} />
            </small>
          </li>
        ))}
      </ol>
    </>
  );

const Rules = ({ rules }: Required<Pick<Autoscaler, 'rules'>>) => (
  <ul class="entries compact" aria-label="Rules">
    {rules.map(({ name, sets, schedule, timeZone, suspended, next, failure }) => (
      <li key={name}>
        <strong>{name}</strong>
        <div>
          Sets {sets} at <code>{schedule}</code> {timeZone && `in ${timeZone}`}
          {failure && (
            <p class="fault">
              It failed <Time at={failure.time} />: <Message text={failure.message} />
            </p>
          )}
        </div>
        <small>
          {suspended ? (
            'Suspended'
          ) : next ? (
            <>
              Next <Time at={next} />
            </>
          ) : (
            'Not scheduled'
          )}
        </small>
      </li>
    ))}
  </ul>
);

export const Autoscalers = ({ autoscalers = [] }: Pick<Replies['explain'], 'autoscalers'>) => (
  <>
    {autoscalers.map(({ autoscaler: { kind, name }, state, remarks, scaling, rules }) => (
      <section key={`${kind} ${name}`} class="card autoscaler" aria-label={`${kind} ${name}`}>
        <div class="spread">
          <h2>
            {kind} {name}
          </h2>
          <Badge state={state} />
        </div>
        {remarks.map((line, index) => (
          <p key={index} class="muted">
            {sentence(line)}.
          </p>
        ))}
        {scaling && <Rescales scaling={scaling} />}
        {rules && <Rules rules={rules} />}
      </section>
    ))}
  </>
);
