import type { Replies } from '../api.ts';
import { useQuery } from '../live.ts';
import { Badge, sentence } from '../parts/badge.tsx';
import { Findings } from '../parts/findings.tsx';
import { Loaded, Title } from '../parts/states.tsx';
import { linkTo, linkToWorkload, type Route } from '../route.ts';

type Explanation = Replies['explain-policy'];

function Templates({
  title,
  templates,
  more = 0,
}: {
  title: string;
  templates: Explanation['templates'];
  more?: number;
}) {
  if (templates.length === 0) return null;
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      <table>
        <tbody>
          {templates.map(({ workload, state, message }) => (
            <tr key={linkToWorkload(workload)}>
              <th scope="row">
                <a href={linkToWorkload(workload)}>{workload.name}</a>
                <small>{[workload.kind, workload.namespace].filter(Boolean).join(' · ')}</small>
              </th>
              {state && (
                <td>
                  <Badge state={state} />
                </td>
              )}
              <td class="wide muted">{state ? message : sentence(message)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {more > 0 && <p class="muted">And {more.toLocaleString()} more.</p>}
    </section>
  );
}

const Clusters = ({ clusters }: Pick<Explanation, 'clusters'>) => (
  <section class="card" aria-label="Clusters">
    <h2>Clusters</h2>
    <table>
      <tbody>
        {clusters.map(({ name, eligible, verdict }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td>
              <span class={`badge ${eligible ? 'good' : 'plain'}`}>{eligible ? 'Eligible' : 'Left out'}</span>
            </td>
            <td class="wide muted">{sentence(verdict)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  </section>
);

export function PolicyPage({ query: { namespace, name = '' } }: Pick<Route, 'query'>) {
  const answer = useQuery('explain-policy', { namespace, name });
  const above = (
    <>
      <a href={linkTo('policies', { namespace })}>{namespace ?? 'Policies'}</a> / {answer.data?.policy.kind ?? 'Policy'}
    </>
  );
  return (
    <>
      <Title text={name} above={above}>
        {answer.data && <Badge state={answer.data.state} />}
      </Title>
      <Loaded answer={answer}>
        {({ findings, templates, held, clusters }) => {
          const holding = templates.filter(({ holds }) => holds);
          return (
            <>
              <Findings findings={findings} />
              <Templates title="What it holds" templates={holding} more={held - holding.length} />
              <Templates title="What it loses, or nearly selects" templates={templates.filter(({ holds }) => !holds)} />
              {clusters.length > 0 && <Clusters clusters={clusters} />}
            </>
          );
        }}
      </Loaded>
    </>
  );
}
