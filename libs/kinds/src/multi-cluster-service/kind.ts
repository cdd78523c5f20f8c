import { jsonEqual, own } from '@flotilla/base/json';
import { familyOf, isTerminating, keyOf, type Resource, withMarks } from '@flotilla/kube';
import { column, type Column, conditionColumn, type Kind } from '@flotilla/kube/kind';
import {
  checkEach,
  checkName,
  checkRange,
  described,
  dns1035Label,
  dnsLabel,
  dnsSubdomain,
  type Faults,
  struct,
  withObjectHeader,
} from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { Cluster } from '../cluster/index.ts';
import { type loadBalancerIngress, type provider, spec, status } from './schema.ts';

export const MCS_ID = 'multiclusterservice.karmada.io/permanent-id';
export const MCS_FINALIZER = 'karmada.io/multiclusterservice-controller';
export const SERVICE_APPLIED = 'ServiceApplied';
export const DISPATCHED = 'EndpointSliceDispatched';

export type MultiClusterService = Resource<Static<typeof spec>, Static<typeof status>>;
export type ProviderStatus = Static<typeof provider>;
export type Role = 'Provider' | 'Consumer';

/** Whether it shares its Service just now. */
export const isActive = (mcs: MultiClusterService | undefined): mcs is MultiClusterService =>
  mcs !== undefined && mcs.spec.types.includes('CrossCluster') && !isTerminating(mcs);

/** In order, and each once. Nothing means every cluster. */
export function clustersNamedBy({ spec }: MultiClusterService, role: Role): string[] | undefined {
  const [current, deprecated] =
    role === 'Provider'
      ? [spec.providerClusters, spec.serviceProvisionClusters]
      : [spec.consumerClusters, spec.serviceConsumptionClusters];
  const names = [current?.map(({ name }) => name), deprecated, spec.range?.clusterNames].find((one) => one?.length);
  return names && [...new Set(names)].sort();
}

const MAX_SHOWN = 3;

const clustersColumn = (role: Role): Column => ({
  name: `${role}s`,
  cell(object) {
    const names = clustersNamedBy(object as MultiClusterService, role) ?? ['*'];
    return names.slice(0, MAX_SHOWN).join(',') + (names.length > MAX_SHOWN ? ` +${names.length - MAX_SHOWN}` : '');
  },
});

const API_SERVER_SERVICE = 'default/kubernetes';

function* checkSpec(mcs: MultiClusterService, stored: MultiClusterService | undefined): Faults {
  const { types, ports = [], providerClusters, consumerClusters } = mcs.spec;
  if (new Set(types).size > 1) {
    yield { field: 'spec.types', message: 'MultiClusterService types should not contain more than one type' };
  }
  if (types.includes('CrossCluster') && keyOf(mcs.metadata) === API_SERVER_SERVICE) {
    yield { field: 'metadata.name', message: "pods would be sent to other clusters' API servers by this Service" };
  }
  if (stored && !jsonEqual(stored.spec.types, types)) {
    yield { field: 'spec.types', message: 'MultiClusterService types are immutable' };
  }
  const seen = new Set<string>();
  yield* checkEach('spec.ports', ports, function* (field, { port, name }) {
    yield* checkRange(`${field}.port`, port, 1, 65_535);
    if (!name) return;
    yield* checkName(`${field}.name`, name, dnsLabel);
    if (seen.has(name)) yield { field: `${field}.name`, message: `"${name}" is used twice` };
    seen.add(name);
  });
  for (const [key, named] of Object.entries({ providerClusters, consumerClusters })) {
    yield* checkEach(`spec.${key}`, named, (field, { name }) => checkName(field, name, Cluster.nameRule ?? dnsLabel));
  }
}

function* checkLoadBalancerIngress(field: string, { ip, hostname }: Static<typeof loadBalancerIngress>): Faults {
  if (ip && !familyOf(ip)) yield { field: `${field}.ip`, message: 'must be a valid IP address' };
  if (!hostname) return;
  yield* checkName(`${field}.hostname`, hostname, dnsSubdomain);
  if (familyOf(hostname)) yield { field: `${field}.hostname`, message: 'must be a DNS name, not an IP address' };
}

export const MultiClusterService: Kind<MultiClusterService> = {
  apiVersion: 'networking.karmada.io/v1alpha1',
  kind: 'MultiClusterService',
  plural: 'multiclusterservices',
  shortNames: ['mcs'],
  categories: ['karmada-io'],
  namespaced: true,
  schema: withObjectHeader(
    described(
      'Makes the Service of the same name reachable from other clusters, under that name.',
      struct(
        { spec: described('Which clusters serve, and which call.', spec) },
        { status: described('What the clusters have.', status) },
      ),
    ),
  ),
  hasStatus: true,
  isNotedInPlans: true,
  access: { read: 'view', write: 'edit' },
  // Ahead of the policies, which would otherwise send its Service to their own clusters first.
  applyOrder: 85,
  columns: [
    column('Type', 'spec.types[*]'),
    clustersColumn('Provider'),
    clustersColumn('Consumer'),
    column('Endpoints', 'status.readyEndpoints'),
    { ...conditionColumn(SERVICE_APPLIED), name: 'Applied' },
    { ...conditionColumn(DISPATCHED), name: 'Dispatched' },
  ],
  nameRule: dns1035Label,
  onWrite: (mcs, { newUid }) =>
    own(mcs.metadata.labels, MCS_ID) ? mcs : withMarks(mcs, { labels: { [MCS_ID]: newUid() } }),
  *validate(mcs, stored) {
    yield* checkSpec(mcs, stored);
    yield* checkEach('status.loadBalancer.ingress', mcs.status?.loadBalancer?.ingress, checkLoadBalancerIngress);
  },
};
