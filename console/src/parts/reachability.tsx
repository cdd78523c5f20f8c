import type { Replies } from '../api.ts';
import { Badge, sentence } from './badge.tsx';
import { Findings } from './findings.tsx';

export function Reachability({ reachability }: Pick<Replies['explain'], 'reachability'>) {
  if (!reachability) return null;
  const { state, findings, clusters } = reachability;
  return (
    <section class="card" aria-label="Across clusters">
      <div class="spread">
        <h2>Across clusters</h2>
        <Badge state={state} />
      </div>
      <Findings findings={findings} />
      <table>
        <tbody>
          {clusters.map(({ name, provides, consumes, endpoints, readyEndpoints, receivedEndpoints, verdict }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td class="number">{provides && `${readyEndpoints ?? 0} of ${endpoints ?? 0} ready`}</td>
              <td class="number">{consumes && `${receivedEndpoints ?? 0} from others`}</td>
              <td class="wide muted">{sentence(verdict)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
