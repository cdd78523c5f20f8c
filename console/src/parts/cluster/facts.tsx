import type { ComponentChildren } from 'preact';
import { counted } from '../counted.ts';
import { Time } from '../time.tsx';
import type { OfCluster } from './cluster.ts';

/** One that has no value is left out. */
const Fact = ({ name, children }: { name: string; children: ComponentChildren }) =>
  children ? (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  ) : null;

export const holdingsInWords = ({ holds, leaving }: OfCluster['cluster']): string =>
  `${counted(holds.bindings, 'workload')}${leaving.bindings > 0 ? ` (${leaving.bindings.toLocaleString()} leaving)` : ''}, ${counted(holds.replicas, 'replica')}`;

export const Facts = ({ cluster }: OfCluster) => (
  <dl class="facts">
    <Fact name="Mode">{cluster.mode}</Fact>
    <Fact name="Kubernetes">{cluster.kubernetesVersion}</Fact>
    <Fact name="Provider">{cluster.provider}</Fact>
    <Fact name="Region">{cluster.region}</Fact>
    <Fact name="Zones">{cluster.zones.join(', ')}</Fact>
    <Fact name="Token expires">{cluster.credentials && <Time at={cluster.credentials.expirationTime} />}</Fact>
    <Fact name="Holds">{holdingsInWords(cluster)}</Fact>
  </dl>
);

export function AgentFacts({ cluster: { agent = {} } }: OfCluster) {
  const { version, lastContactTime, expirationTime, namespaces, maxCapacity } = agent;
  return (
    <dl class="facts">
      <Fact name="Agent version">{version}</Fact>
      <Fact name="Last contact">{lastContactTime ? <Time at={lastContactTime} /> : 'None yet'}</Fact>
      <Fact name="Certificate expires">{expirationTime && <Time at={expirationTime} />}</Fact>
      <Fact name="Only namespaces">{namespaces?.join(', ')}</Fact>
      <Fact name="Capacity limit">{maxCapacity?.replaceAll(',', ', ')}</Fact>
    </dl>
  );
}

export const Tags = ({ cluster: { taints, remedyActions, labels } }: OfCluster) => (
  <ul class="tags" aria-label="Taints and labels">
    {taints.map(({ key, value, effect }) => (
      <li key={key + effect} class="warn">
        {key}
        {value && `=${value}`}:{effect}
      </li>
    ))}
    {remedyActions?.map((action) => (
      <li key={`remedy:${action}`} class="warn">
        Remedy: {action}
      </li>
    ))}
    {Object.entries(labels).map((pair) => (
      <li key={pair[0]}>{pair.join('=')}</li>
    ))}
  </ul>
);
