import { compareText } from '@flotilla/base/json';
import { isPull } from '@flotilla/kinds/cluster';
import { type Replica, type Service, SERVICES } from '@flotilla/runtime';
import { Type } from '@sinclair/typebox';
import type { FleetContext } from './context.ts';
import { pagedQuery, pageOf, pageSchema } from './paging.ts';
import { adminQuery, passes } from './query.ts';

const item = Type.Object({
  name: Type.String({ enum: SERVICES }),
  available: Type.Boolean({ description: 'It has a replica, and each of its partitions has a holder' }),
  replicas: Type.Array(
    Type.Object({
      id: Type.String(),
      instance: Type.String({ description: 'Host name and process id' }),
      version: Type.Optional(Type.String({ description: 'Of Flotilla' })),
      address: Type.Optional(Type.String({ description: 'Of its gRPC server' })),
      leases: Type.Array(Type.String(), { description: 'The partitions that it holds' }),
      lag: Type.Integer({
        description: 'Revisions by which its cache was behind the store, when it last renewed its leases',
      }),
      queued: Type.Integer({ description: 'Keys that were waiting to be reconciled then' }),
    }),
  ),
});

function describe(name: string, replicas: Replica[]) {
  const held = replicas.flatMap(({ leases }) => leases).length;
  const sorted = replicas.map((one) => ({
    ...one,
    leases: one.leases.toSorted((a, b) => a.length - b.length || compareText(a, b)),
  }));
  return {
    name,
    available: held === replicas[0]?.partitions,
    replicas: sorted.sort((a, b) => compareText(a.instance, b.instance)),
  };
}

/** A fleet of Push clusters does without a gateway, and one with no federated autoscaling without an autoscaler. */
export function isNeeded(service: Service, context: FleetContext): boolean {
  const { clusters, autoscalers } = context;
  if (service === 'autoscaler') return autoscalers.some(({ size }) => size > 0);
  if (service === 'network') {
    const isShared = context.multiClusterServices.values().some(({ spec }) => spec.types.includes('CrossCluster'));
    return isShared || context.exportsAndImports.some(({ size }) => size > 0);
  }
  if (service === 'search') return context.registries.size > 0;
  return service !== 'gateway' || clusters.values().some(isPull);
}

export async function describeServices(context: FleetContext) {
  const replicasOf = await context.liveReplicas();
  return SERVICES.filter((name) => replicasOf(name).length > 0 || isNeeded(name, context)).map((name) =>
    describe(name, replicasOf(name)),
  );
}

export const servicesQuery = adminQuery({
  path: '/services',
  summary: "Each service's replicas, leases and lag",
  query: pagedQuery({ name: item.properties.name, available: item.properties.available }),
  needs: () => [{ verb: 'get', path: '/admin/v1/services' }],
  reply: pageSchema(item),
  async answer(query, context) {
    const all = await describeServices(context);
    const matching = all.filter(
      ({ name, available }) => passes(query.name, name) && passes(query.available, available),
    );
    return pageOf(
      matching,
      ({ name }) => name,
      (service) => service,
      query,
    );
  },
});
