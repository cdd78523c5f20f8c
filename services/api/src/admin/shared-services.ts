// Every service that is shared across clusters, by either API, in one list.
import type { Fleet } from '@flotilla/assess';
import { actionOn } from '@flotilla/auth';
import { ResourceBinding } from '@flotilla/kinds/binding';
import { MultiClusterService } from '@flotilla/kinds/multi-cluster-service';
import { ServiceExport } from '@flotilla/kinds/service-export';
import { ServiceImport } from '@flotilla/kinds/service-import';
import { keyOf, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { type Static, Type } from '@sinclair/typebox';
import type { ServiceExplanation } from '../explain/explanation.ts';
import { explainExportAndImport } from '../explain/exported-service.ts';
import { fleetOf, servicesDown } from '../explain/inputs.ts';
import { explainMultiClusterService } from '../explain/multi-cluster-service.ts';
import type { QueryContext } from './context.ts';
import { pagedQuery, pageOf, pageSchema } from './paging.ts';
import { adminQuery, listing, passes } from './query.ts';
import { referenceSchema, stateSchema } from './schemas.ts';

const item = Type.Object({
  service: { ...referenceSchema, description: 'A MultiClusterService, a ServiceImport, or an export with no import' },
  state: stateSchema,
  message: Type.String({ description: 'That of the most severe finding' }),
  providers: Type.Integer(),
  consumers: Type.Integer(),
  readyEndpoints: Type.Integer({ description: 'On all its providers' }),
});

const summaryOf = ({ service, state, findings, clusters }: ServiceExplanation): Static<typeof item> => ({
  service,
  state,
  message: findings[0]?.message ?? '',
  providers: clusters.filter(({ provides }) => provides).length,
  consumers: clusters.filter(({ consumes }) => consumes).length,
  readyEndpoints: clusters.reduce((sum, { readyEndpoints = 0 }) => sum + readyEndpoints, 0),
});

/** An export and the import of its name are one service, which the import stands for. */
function exportsAndImportsIn(namespace: string | undefined, { objectsOf, allows }: QueryContext): KubeObject[] {
  const kinds = [ServiceExport, ServiceImport];
  if (![...kinds, builtIn.EndpointSlice].every((kind) => allows(actionOn('list', kind, { namespace })))) return [];
  return [...new Map(kinds.flatMap(objectsOf).map((one) => [keyOf(one.metadata), one])).values()];
}

const servicesIn = (namespace: string | undefined, fleet: Fleet, context: QueryContext) => [
  ...context.multiClusterServices
    .values()
    .map((object) => ({ object, explain: () => explainMultiClusterService(object, fleet, context) })),
  ...exportsAndImportsIn(namespace, context).map((object) => ({
    object,
    explain: () => explainExportAndImport(object, fleet, context),
  })),
];

export const sharedServicesQuery = adminQuery({
  path: '/shared-services',
  summary: 'Each MultiClusterService, and each service that is exported or imported, with its state',
  query: pagedQuery({ namespace: Type.String() }),
  needs: listing(MultiClusterService, builtIn.Service, ResourceBinding),
  reply: pageSchema(item),
  async answer(query, context) {
    const fleet = fleetOf(await servicesDown(context), context);
    return pageOf(
      servicesIn(query.namespace, fleet, context).filter(({ object }) =>
        passes(query.namespace, object.metadata.namespace),
      ),
      ({ object }) => `${keyOf(object.metadata)} ${object.kind}`,
      ({ explain }) => summaryOf(explain()),
      query,
    );
  },
});
