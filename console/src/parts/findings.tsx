import type { Replies } from '../api.ts';
import { toneOf } from './badge.tsx';

export const Findings = ({ findings }: Pick<Replies['explain' | 'explain-policy'], 'findings'>) => (
  <section class="findings" aria-label="Findings" aria-live="polite">
    {findings.map(({ state, reason, message, advice }, index) => (
      <div key={`${reason} ${index}`} class={`finding ${toneOf(state)}`}>
        <p>{message}</p>
        {advice && (
          <p class="advice">
            {advice.split('`').map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part))}
          </p>
        )}
      </div>
    ))}
  </section>
);
