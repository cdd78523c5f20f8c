// The pages, by their name in the address, and the section of the header that each belongs to.
import type { ComponentType } from 'preact';
import type { Replies } from './api.ts';
import { ClusterPage } from './pages/cluster.tsx';
import { DoctorPage } from './pages/doctor.tsx';
import { FleetPage } from './pages/fleet.tsx';
import { PodPage } from './pages/pod.tsx';
import { PoliciesPage } from './pages/policies.tsx';
import { OverridePage, PolicyPage, RolloutPolicyPage } from './pages/policy.tsx';
import { QuotasPage } from './pages/quotas.tsx';
import { ReleasePage } from './pages/release.tsx';
import { RolloutsPage } from './pages/rollouts.tsx';
import { SearchPage } from './pages/search.tsx';
import { ServicePage } from './pages/service.tsx';
import { ServicesPage } from './pages/services.tsx';
import { WorkloadPage } from './pages/workload.tsx';
import { WorkloadsPage } from './pages/workloads.tsx';
import type { ListProps } from './parts/controls.tsx';

type Session = Replies['session'];

export interface Section {
  readonly title: string;
  /** The header links to the first. */
  readonly pages: Readonly<Record<string, ComponentType<ListProps>>>;
  readonly isShownTo?: (session: Session) => boolean;
}

/** Someone who may not look everywhere starts in their own namespace. */
const inOwnNamespace =
  (List: ComponentType<ListProps>) =>
  ({ session, query }: ListProps) => {
    const namespace = query.namespace ?? (session.seesEverywhere ? undefined : session.namespaces[0]);
    return <List session={session} query={{ ...query, namespace }} />;
  };

/** The page of one object starts afresh for another, so that it never shows the last one's data. */
const ofOneObject =
  (Page: ComponentType<ListProps>) =>
  ({ session, query }: ListProps) => (
    <Page key={[query.cluster, query.kind, query.namespace, query.name].join('/')} session={session} query={query} />
  );

const SECTIONS: readonly Section[] = [
  {
    title: 'Fleet',
    pages: { fleet: FleetPage, cluster: ofOneObject(ClusterPage) },
    isShownTo: ({ seesClusters }) => seesClusters,
  },
  {
    title: 'Workloads',
    pages: {
      workloads: inOwnNamespace(WorkloadsPage),
      workload: ofOneObject(WorkloadPage),
      pod: ofOneObject(PodPage),
    },
  },
  { title: 'Rollouts', pages: { rollouts: inOwnNamespace(RolloutsPage), release: ofOneObject(ReleasePage) } },
  { title: 'Services', pages: { services: inOwnNamespace(ServicesPage), service: ofOneObject(ServicePage) } },
  {
    title: 'Policies',
    pages: {
      policies: inOwnNamespace(PoliciesPage),
      policy: ofOneObject(PolicyPage),
      override: ofOneObject(OverridePage),
      'rollout-policy': ofOneObject(RolloutPolicyPage),
    },
  },
  { title: 'Quotas', pages: { quotas: inOwnNamespace(QuotasPage) } },
  { title: 'Search', pages: { search: SearchPage } },
  { title: 'Doctor', pages: { doctor: DoctorPage }, isShownTo: ({ seesClusters }) => seesClusters },
];

export const PAGES = new Map(SECTIONS.flatMap(({ pages }) => Object.entries(pages)));

export const sectionsFor = (session: Session | undefined): Section[] =>
  SECTIONS.filter(({ isShownTo }) => !session || (isShownTo?.(session) ?? true));

export const firstPageOf = (section: Section | undefined): string => Object.keys(section?.pages ?? {})[0] ?? '';

/** An address that names no page stands for the first that the user has. */
export const pageNamed = (page: string, session: Session | undefined): string =>
  page || firstPageOf(sectionsFor(session)[0]);
