import { actionOn } from '@flotilla/auth';
import { stringAt } from '@flotilla/base/json';
import { ResourceBinding } from '@flotilla/kinds/binding';
import { MultiClusterService } from '@flotilla/kinds/multi-cluster-service';
import { keyOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import { Type } from '@sinclair/typebox';
import { serviceExplanationSchema } from '../explain/explanation.ts';
import { fleetOf, servicesDown } from '../explain/inputs.ts';
import { explainMultiClusterService } from '../explain/multi-cluster-service.ts';
import { pagedQuery, pageOf, pageSchema } from './paging.ts';
import { adminQuery, passes } from './query.ts';

export const multiClusterServicesQuery = adminQuery({
  path: '/multi-cluster-services',
  summary: "Each MultiClusterService's providers and consumers, and why it may not be reachable",
  query: pagedQuery({ namespace: Type.String(), name: Type.String() }),
  needs: (query) =>
    [MultiClusterService, builtIn.Service, ResourceBinding].map((kind: Kind) =>
      actionOn('list', kind, { namespace: stringAt(query, 'namespace') }),
    ),
  reply: pageSchema(serviceExplanationSchema),
  async answer(query, context) {
    const fleet = fleetOf(await servicesDown(context), context);
    const matching = context.multiClusterServices
      .values()
      .filter(({ metadata }) => passes(query.namespace, metadata.namespace) && passes(query.name, metadata.name));
    return pageOf(
      matching,
      ({ metadata }) => keyOf(metadata),
      (mcs) => explainMultiClusterService(mcs, fleet, context),
      query,
    );
  },
});
