import type { Replies } from '../api.ts';
import { Badge, sentence } from './badge.tsx';

export const Autoscalers = ({ autoscalers = [] }: Pick<Replies['explain'], 'autoscalers'>) => (
  <>
    {autoscalers.map(({ autoscaler: { kind, name }, state, details }) => (
      <section key={`${kind} ${name}`} class="card" aria-label={`${kind} ${name}`}>
        <div class="spread">
          <h2>
            {kind} {name}
          </h2>
          <Badge state={state} />
        </div>
        {details.map((line, index) => (
          <p key={index} class="muted">
            {sentence(line)}.
          </p>
        ))}
      </section>
    ))}
  </>
);
