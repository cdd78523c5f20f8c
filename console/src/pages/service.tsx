import type { Replies } from '../api.ts';
import { type Answer, useQuery } from '../live.ts';
import { Badge, sentence } from '../parts/badge.tsx';
import { Findings } from '../parts/findings.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { linkTo, linkToCluster, linkToWorkload, type Route } from '../route.ts';

type Service = Replies['multi-cluster-services']['items'][number];
type Cluster = Service['clusters'][number];

interface Subject {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

const ROLES = {
  Providers: {
    has: ({ provides }: Cluster) => provides,
    none: 'No cluster provides it.',
    ready: ({ readyEndpoints = 0 }: Cluster) => readyEndpoints,
    inWords: ({ endpoints = 0, readyEndpoints = 0 }: Cluster) => `${readyEndpoints} of ${endpoints} endpoints ready`,
  },
  Consumers: {
    has: ({ consumes }: Cluster) => consumes,
    none: 'No cluster consumes it.',
    ready: ({ readyEndpoints = 0, receivedEndpoints = 0 }: Cluster) => readyEndpoints + receivedEndpoints,
    inWords: ({ receivedEndpoints = 0 }: Cluster) => `${receivedEndpoints} ready from other clusters`,
  },
};

function Role({ title, clusters }: { title: keyof typeof ROLES; clusters: readonly Cluster[] }) {
  const { has, none, ready, inWords } = ROLES[title];
  const members = clusters.filter(has);
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {members.length === 0 ? (
        <p class="muted">{none}</p>
      ) : (
        <ul class="boxes spaced">
          {members.map((cluster) => (
            <li key={cluster.name} class={`box ${ready(cluster) > 0 ? 'plain' : 'warn'}`}>
              <a href={linkToCluster(cluster.name)}>{cluster.name}</a>
              <p class="number">{inWords(cluster)}</p>
              <small>{sentence(cluster.verdict)}</small>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

function Explained({ subject, answer }: { subject: Subject; answer: Answer<{ service: Service | undefined }> }) {
  const { kind, namespace, name } = subject;
  const state = answer.data?.service?.state;
  const above = (
    <>
      <a href={linkTo('services', { namespace })}>{namespace}</a> / {kind}
    </>
  );
  return (
    <>
      <Title text={name} above={above}>
        {state && <Badge state={state} />}
      </Title>
      <Loaded answer={answer}>
        {({ service }) =>
          service ? (
            <>
              <Findings findings={service.findings} />
              <div class="halves">
                <Role title="Providers" clusters={service.clusters} />
                <Role title="Consumers" clusters={service.clusters} />
              </div>
              <p>
                <a
                  href={linkToWorkload(
                    kind === 'MultiClusterService'
                      ? { ...subject, apiVersion: 'v1', kind: 'Service' }
                      : service.service,
                  )}
                >
                  How its {kind === 'MultiClusterService' ? 'Service' : kind} gets to the clusters
                </a>
              </p>
            </>
          ) : (
            <Empty title="Not found">
              There is no {kind} {name} in {namespace}, or you may not read its endpoints.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

function MultiClusterService({ subject }: { subject: Subject }) {
  const answer = useQuery('multi-cluster-services', { namespace: subject.namespace, name: subject.name });
  return <Explained subject={subject} answer={{ ...answer, data: answer.data && { service: answer.data.items[0] } }} />;
}

function ExportOrImport({ subject }: { subject: Subject }) {
  const answer = useQuery('explain', { ...subject });
  return (
    <Explained subject={subject} answer={{ ...answer, data: answer.data && { service: answer.data.reachability } }} />
  );
}

export function ServicePage({ query }: Pick<Route, 'query'>) {
  const { kind = 'MultiClusterService', namespace = 'default', name = '' } = query;
  const Page = kind === 'MultiClusterService' ? MultiClusterService : ExportOrImport;
  return <Page subject={{ kind, namespace, name }} />;
}
