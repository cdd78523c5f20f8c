import type { podLogQuery, podQuery, podsQuery } from '../pods/queries.ts';
import type { affectedQuery } from './affected.ts';
import type { clustersQuery } from './clusters.ts';
import type { doctorQuery } from './doctor.ts';
import type { explainOverrideQuery, explainPolicyQuery, explainQuery } from './explain.ts';
import type { gatewayQuery } from './gateway.ts';
import type { multiClusterServicesQuery } from './multi-cluster-services.ts';
import type { policiesQuery } from './policies.ts';
import type { ReplyOf } from './query.ts';
import type { quotasQuery } from './quotas.ts';
import type { registriesQuery } from './registries.ts';
import type { revisionDiffQuery } from './revision-diff.ts';
import type { revisionQuery } from './revision.ts';
import type { releaseQuery, rolloutsQuery } from './rollouts.ts';
import type { servicesQuery } from './services.ts';
import type { changesQuery, sessionQuery } from './session.ts';
import type { sharedServicesQuery } from './shared-services.ts';
import type { storageQuery } from './storage.ts';
import type { workloadsQuery } from './workloads.ts';

/** By path, for the clients in this project. */
export interface Replies {
  affected: ReplyOf<typeof affectedQuery>;
  changes: ReplyOf<typeof changesQuery>;
  clusters: ReplyOf<typeof clustersQuery>;
  doctor: ReplyOf<ReturnType<typeof doctorQuery>>;
  explain: ReplyOf<typeof explainQuery>;
  gateway: ReplyOf<typeof gatewayQuery>;
  pod: ReplyOf<typeof podQuery>;
  'pod-log': ReplyOf<typeof podLogQuery>;
  pods: ReplyOf<typeof podsQuery>;
  policies: ReplyOf<typeof policiesQuery>;
  quotas: ReplyOf<typeof quotasQuery>;
  registries: ReplyOf<typeof registriesQuery>;
  release: ReplyOf<typeof releaseQuery>;
  revision: ReplyOf<typeof revisionQuery>;
  rollouts: ReplyOf<typeof rolloutsQuery>;
  services: ReplyOf<typeof servicesQuery>;
  session: ReplyOf<typeof sessionQuery>;
  storage: ReplyOf<typeof storageQuery>;
  'shared-services': ReplyOf<typeof sharedServicesQuery>;
  workloads: ReplyOf<typeof workloadsQuery>;
  'explain-override': ReplyOf<typeof explainOverrideQuery>;
  'multi-cluster-services': ReplyOf<typeof multiClusterServicesQuery>;
  'revision-diff': ReplyOf<typeof revisionDiffQuery>;
  'explain-policy': ReplyOf<typeof explainPolicyQuery>;
}
