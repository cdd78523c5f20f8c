// What override policies change in a workload's copies, and which of them come close to doing so.
import type { Replies } from '../api.ts';
import { linkToPolicy } from '../route.ts';
import { sentence } from './badge.tsx';
import { ClusterNames } from './cluster-names.tsx';
import { ObjectHeading } from './object-heading.tsx';

type Explanation = Replies['explain'];
type Applied = NonNullable<Explanation['appliedOverrides']>[number];

function Change({ change: { field, operator, value, hidden } }: { change: NonNullable<Applied['changes']>[number] }) {
  const place = field.startsWith('/') ? <code>{field}</code> : `the ${field}`;
  const given = hidden ? <em>a value that you may not read</em> : value !== undefined && <code>{value || '""'}</code>;
  if (operator === 'replace') {
    return (
      <li>
        Sets {place} to {given}
      </li>
    );
  }
  if (operator === 'add') {
    return (
      <li>
        Adds {given} to {place}
      </li>
    );
  }
  return (
    <li>
      Removes {given && <>{given} from </>}
      {place}
    </li>
  );
}

export const Changes = ({ clusters, changes }: Omit<Applied, 'policy'>) => (
  <>
    {clusters.length > 0 ? <ClusterNames names={clusters} /> : <span class="badge warn">No cluster</span>}
    <ul class="override-changes">
      {changes?.map((change, at) => <Change key={at} change={change} />) ?? (
        <li class="muted">You may not read what it changes.</li>
      )}
    </ul>
  </>
);

const AppliedOverrides = ({ applied }: { applied: readonly Applied[] }) => (
  <section class="card" aria-label="What overrides change">
    <h2>What overrides change</h2>
    <table>
      <tbody>
        {applied.map(({ policy, clusters, changes }) => (
          <tr key={`${linkToPolicy(policy)} ${clusters[0] ?? ''}`}>
            <ObjectHeading object={policy} href={linkToPolicy(policy)} />
            <td class="wide">
              <Changes clusters={clusters} changes={changes} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  </section>
);

const IdleOverrides = ({ idle }: { idle: Explanation['overrides'] }) => (
  <section class="card" aria-label="Overrides that do not apply">
    <h2>Overrides that do not apply</h2>
    <table>
      <tbody>
        {idle.map(({ policy, message }) => (
          <tr key={linkToPolicy(policy)}>
            <ObjectHeading object={policy} href={linkToPolicy(policy)} />
            <td class="wide muted">{sentence(message)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  </section>
);

export function Overrides({ explanation: { appliedOverrides, overrides } }: { explanation: Explanation }) {
  const idle = overrides.filter(({ holds }) => !holds);
  return (
    <>
      {appliedOverrides && <AppliedOverrides applied={appliedOverrides} />}
      {idle.length > 0 && <IdleOverrides idle={idle} />}
    </>
  );
}

/** For the copy on one cluster. */
export function OverriddenBy({ cluster, applied = [] }: { cluster: string; applied: readonly Applied[] | undefined }) {
  const links = applied
    .filter(({ clusters }) => clusters.includes(cluster))
    .map(({ policy }, at) => [
      at > 0 && ', ',
      <a key={at} href={linkToPolicy(policy)}>
        {policy.name}
      </a>,
    ]);
  return links.length > 0 ? <small>Overridden by {links}</small> : null;
}
