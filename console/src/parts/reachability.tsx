import type { Replies } from '../api.ts';
import { linkToService } from '../route.ts';
import { Badge, sentence } from './badge.tsx';
import { Findings } from './findings.tsx';

type Cluster = NonNullable<Replies['explain']['reachability']>['clusters'][number];

const endpointsOn = ({ provides, consumes, endpoints = 0, readyEndpoints = 0, receivedEndpoints = 0 }: Cluster) =>
  [provides && `${readyEndpoints} of ${endpoints} ready`, consumes && `${receivedEndpoints} from others`]
    .filter(Boolean)
    .join(', ');

export function Reachability({ reachability }: Pick<Replies['explain'], 'reachability'>) {
  if (!reachability) return null;
  const { service, state, findings, clusters } = reachability;
  return (
    <section class="card" aria-label="Across clusters">
      <div class="spread">
        <h2>
          <a href={linkToService(service)}>Across clusters</a>
        </h2>
        <Badge state={state} />
      </div>
      <Findings findings={findings} />
      <table class="remarks">
        <tbody>
          {clusters.map((cluster) => (
            <tr key={cluster.name}>
              <th scope="row">{cluster.name}</th>
              <td class="number">{endpointsOn(cluster)}</td>
              <td class="muted">{sentence(cluster.verdict)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
