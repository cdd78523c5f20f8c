import type { Replies } from '../api.ts';
import { Message } from './message.tsx';
import { Time } from './time.tsx';

export const Events = ({ events }: Pick<Replies['explain'], 'events'>) => (
  <section class="card" aria-label="Events">
    <h2>Events</h2>
    {events.length === 0 ? (
      <p class="muted">There are none from the last hour.</p>
    ) : (
      <table class="remarks">
        <tbody>
          {events.map(({ type, reason, message, count, lastTimestamp }) => (
            <tr key={`${reason} ${message}`}>
              <td class="muted number">
                <Time at={lastTimestamp} />
              </td>
              <th scope="row" class={type === 'Warning' ? 'warn' : undefined}>
                {reason}
              </th>
              <td>
                <Message text={message} />
                {count > 1 && <span class="muted"> ×{count}</span>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    )}
  </section>
);
