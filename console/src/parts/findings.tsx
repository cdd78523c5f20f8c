import type { Replies } from '../api.ts';
import { toneOf } from './badge.tsx';
import { Message } from './message.tsx';

type Props = Pick<Replies['explain' | 'explain-policy'] | Replies['doctor']['checks'][number], 'findings'> & {
  label?: string;
};

export const Findings = ({ findings, label = 'Findings' }: Props) => (
  <section class="findings" aria-label={label}>
    {findings.map(({ state, reason, message, advice }, index) => (
      <div key={`${reason} ${index}`} class={`finding ${toneOf(state)}`}>
        <p>
          <Message text={message} />
        </p>
        {advice && (
          <p class="advice">
            {advice
              .split('`')
              .map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : <Message key={at} text={part} />))}
          </p>
        )}
      </div>
    ))}
  </section>
);
