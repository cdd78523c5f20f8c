// The pages of a propagation policy, an override policy and a rollout policy.
import type { ComponentChildren } from 'preact';
import type { Replies } from '../api.ts';
import { useQuery } from '../live.ts';
import { Badge, sentence } from '../parts/badge.tsx';
import { ClusterNames } from '../parts/cluster-names.tsx';
import { Findings } from '../parts/findings.tsx';
import { Message } from '../parts/message.tsx';
import { ObjectHeading } from '../parts/object-heading.tsx';
import { Changes } from '../parts/overrides.tsx';
import { Loaded, Title } from '../parts/states.tsx';
import { WorkloadTags } from '../parts/workload-tags.tsx';
import { linkTo, linkToRelease, linkToWorkload, type Route } from '../route.ts';

type Explanation = Replies['explain-policy'];
type Props = Pick<Route, 'query'>;

/** The headings of its templates, and the badges of its clusters. */
interface Words {
  readonly held: string;
  readonly missed: string;
  readonly eligible: string;
  readonly ineligible: string;
}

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
              <ObjectHeading object={workload} href={linkToWorkload(workload)} />
              <td>{state && <Badge state={state} />}</td>
              <td class="wide muted">
                <Message text={state ? message : sentence(message)} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more > 0 && <p class="muted">And {more.toLocaleString()} more.</p>}
    </section>
  );
}

/** A row for each verdict, so that a thousand clusters take no more room than ten. */
function Clusters({ clusters, words }: Pick<Explanation, 'clusters'> & { words: Words }) {
  if (clusters.length === 0) return null;
  const verdicts = new Map(clusters.map(({ verdict, eligible }) => [verdict, eligible]));
  return (
    <section class="card" aria-label="Clusters">
      <h2>Clusters</h2>
      <table>
        <tbody>
          {[...verdicts]
            .sort(([, a], [, b]) => Number(b) - Number(a))
            .map(([verdict, eligible]) => (
              <tr key={verdict}>
                <th scope="row">
                  <span class={`badge ${eligible ? 'good' : 'plain'}`}>
                    {eligible ? words.eligible : words.ineligible}
                  </span>
                  <small>{sentence(verdict)}</small>
                </th>
                <td class="wide">
                  <ClusterNames names={clusters.filter((one) => one.verdict === verdict).map(({ name }) => name)} />
                </td>
              </tr>
            ))}
        </tbody>
      </table>
    </section>
  );
}

function Explained({
  explanation,
  words,
  children,
}: {
  explanation: Explanation;
  words: Words;
  children?: ComponentChildren;
}) {
  const { findings, templates, held, clusters } = explanation;
  const holding = templates.filter(({ holds }) => holds);
  return (
    <>
      <Findings findings={findings} />
      {children}
      <Templates title={words.held} templates={holding} more={held - holding.length} />
      <Templates title={words.missed} templates={templates.filter(({ holds }) => !holds)} />
      <Clusters clusters={clusters} words={words} />
    </>
  );
}

function PolicyTitle({
  query: { namespace, name = '' },
  explanation,
}: Props & { explanation: Explanation | undefined }) {
  const above = (
    <>
      <a href={linkTo('policies', { namespace })}>{namespace ?? 'Policies'}</a> / {explanation?.policy.kind ?? 'Policy'}
    </>
  );
  return (
    <Title text={name || 'Policy'} above={above}>
      {explanation && <Badge state={explanation.state} />}
    </Title>
  );
}

const PROPAGATION: Words = {
  held: 'What it holds',
  missed: 'What it loses, or nearly selects',
  eligible: 'Eligible',
  ineligible: 'Left out',
};
const OVERRIDE: Words = {
  held: 'What it changes',
  missed: 'What it leaves as it is, or nearly selects',
  eligible: 'Targeted',
  ineligible: 'Left out',
};
const ROLLOUT: Words = {
  held: 'What it stages',
  missed: 'What it nearly selects',
  eligible: 'In a stage',
  ineligible: 'Last',
};

export function PolicyPage({ query }: Props) {
  const answer = useQuery('explain-policy', { namespace: query.namespace, name: query.name });
  return (
    <>
      <PolicyTitle query={query} explanation={answer.data} />
      <Loaded answer={answer}>{(explanation) => <Explained explanation={explanation} words={PROPAGATION} />}</Loaded>
    </>
  );
}

/** For someone who may see workloads, and not the policy itself. */
function Overridden({ query: { namespace = '', name } }: Props) {
  const answer = useQuery('all-policies', { namespace, name, type: 'Override' });
  return (
    <Loaded answer={answer}>
      {({ items: [policy] }) => (
        <section class="card" aria-label={OVERRIDE.held}>
          <h2>{OVERRIDE.held}</h2>
          <p class="muted override-changes">
            You may not read this policy, since an override can hold a secret.{' '}
            {policy ? 'The page of each workload says which of its fields are changed.' : 'It has changed no workload.'}
          </p>
          {policy && <WorkloadTags workloads={policy.workloads} total={policy.workloadCount} />}
        </section>
      )}
    </Loaded>
  );
}

export function OverridePage({ query }: Props) {
  const answer = useQuery('explain-override', { namespace: query.namespace, name: query.name });
  return (
    <>
      <PolicyTitle query={query} explanation={answer.data} />
      {answer.failure?.code === 403 ? (
        <Overridden query={query} />
      ) : (
        <Loaded answer={answer}>
          {(explanation) => (
            <Explained explanation={explanation} words={OVERRIDE}>
              <section class="card" aria-label="Rules">
                <h2>Rules</h2>
                <table>
                  <tbody>
                    {explanation.rules.map((rule, at) => (
                      <tr key={at}>
                        <th scope="row">Rule {at + 1}</th>
                        <td class="wide">
                          <Changes {...rule} />
                        </td>
                      </tr>
                    ))}
                  </tbody>
                </table>
              </section>
            </Explained>
          )}
        </Loaded>
      )}
    </>
  );
}

export function RolloutPolicyPage({ query }: Props) {
  const answer = useQuery('explain-rollout', { namespace: query.namespace, name: query.name });
  return (
    <>
      <PolicyTitle query={query} explanation={answer.data} />
      <Loaded answer={answer}>
        {(explanation) => (
          <Explained explanation={explanation} words={ROLLOUT}>
            <section class="card" aria-label="Stages">
              <h2>Stages</h2>
              <p>{explanation.stages.join(' → ')}</p>
              <p class="muted">
                {explanation.isRelease ? (
                  <>
                    All that it selects goes through them together, as{' '}
                    <a href={linkToRelease(explanation.policy)}>the release {explanation.policy.name}</a>.
                  </>
                ) : (
                  'Each workload goes through them by itself, and its page shows how far it is.'
                )}
              </p>
            </section>
          </Explained>
        )}
      </Loaded>
    </>
  );
}
