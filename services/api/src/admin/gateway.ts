import { actionOn } from '@flotilla/auth';
import { Cluster } from '@flotilla/kinds/cluster';
import { Type } from '@sinclair/typebox';
import { adminQuery } from './query.ts';

export const gatewayQuery = adminQuery({
  path: '/gateway',
  summary: 'How an agent finds the control plane',
  query: Type.Object({}, { additionalProperties: false }),
  needs: () => [actionOn('create', Cluster)],
  reply: Type.Object({
    address: Type.Optional(Type.String({ description: 'HOST:PORT. Absent while no gateway is running' })),
    ca: Type.String({ description: 'The authority to trust, in PEM. During a rotation there are two' }),
  }),
  answer: async (_query, { liveReplicas, authorities }) => ({
    address: (await liveReplicas())('gateway')[0]?.publicAddress,
    ca: authorities.bundle,
  }),
});
