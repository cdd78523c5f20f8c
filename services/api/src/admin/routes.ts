import swagger from '@fastify/swagger';
import { FlotillaError } from '@flotilla/base';
import { listAt, stringAt } from '@flotilla/base/json';
import type { FastifyPluginAsync, FastifyPluginCallback, FastifyRequest, FastifySchemaValidationError } from 'fastify';
import { actionsQuery } from '../actions/offers.ts';
import { podLogQuery, podQuery, podsQuery } from '../pods/queries.ts';
import { timelineQuery } from '../timeline/query.ts';
import { affectedQuery } from './affected.ts';
import { allPoliciesQuery } from './all-policies.ts';
import { bindingsQuery } from './bindings.ts';
import { clustersQuery } from './clusters.ts';
import type { QueryContexts } from './context.ts';
import { explainOverrideQuery, explainPolicyQuery, explainQuery, explainRolloutQuery } from './explain.ts';
import { gatewayQuery } from './gateway.ts';
import { multiClusterServicesQuery } from './multi-cluster-services.ts';
import { operation } from './operation.ts';
import { policiesQuery } from './policies.ts';
import type { AdminQuery } from './query.ts';
import { quotasQuery } from './quotas.ts';
import { registriesQuery } from './registries.ts';
import { revisionDiffQuery } from './revision-diff.ts';
import { revisionQuery } from './revision.ts';
import { releaseQuery, rolloutsQuery } from './rollouts.ts';
import { servicesQuery } from './services.ts';
import { changesQuery, sessionQuery } from './session.ts';
import { sharedServicesQuery } from './shared-services.ts';
import { namespacesAskedIn, needsOfState, stateStream } from './state.ts';
import { storageQuery } from './storage.ts';
import { summaryQuery } from './summary.ts';
import { workloadsQuery } from './workloads.ts';

const PREFIX = '/admin/v1';
const QUERIES: AdminQuery[] = [
  summaryQuery,
  clustersQuery,
  bindingsQuery,
  workloadsQuery,
  policiesQuery,
  allPoliciesQuery,
  quotasQuery,
  multiClusterServicesQuery,
  sharedServicesQuery,
  registriesQuery,
  servicesQuery,
  storageQuery,
  gatewayQuery,
  explainQuery,
  explainPolicyQuery,
  explainOverrideQuery,
  explainRolloutQuery,
  affectedQuery,
  podsQuery,
  podQuery,
  podLogQuery,
  timelineQuery,
  rolloutsQuery,
  releaseQuery,
  revisionQuery,
  revisionDiffQuery,
  actionsQuery,
  sessionQuery,
  changesQuery,
];

function describeFault({ instancePath, message = '', params }: FastifySchemaValidationError): string {
  const unknown = stringAt(params, 'additionalProperty');
  if (unknown !== undefined) return `unknown parameter "${unknown}"`;
  const choices = listAt(params, 'allowedValues');
  return `${instancePath.slice(1)}: ${choices.length > 0 ? `must be one of ${choices.join(', ')}` : message}`;
}

export function adminRoutes(
  { contextFor }: QueryContexts,
  more: readonly AdminQuery[],
  actions: FastifyPluginCallback,
): FastifyPluginAsync {
  return async (server) => {
    await server.register(swagger, {
      openapi: {
        info: { title: 'Flotilla admin queries', version: 'v1' },
        components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
        security: [{ token: [] }],
      },
    });
    server.setSchemaErrorFormatter((faults) => new FlotillaError('BadRequest', faults.map(describeFault).join('; ')));
    for (const route of [...QUERIES, ...more]) {
      const schema = { ...operation(route.path.slice(1), route.summary, route.reply), querystring: route.query };
      server.get(
        PREFIX + route.path,
        { schema, config: { needs: ({ query }) => route.needs(query) } },
        async ({ query, access }) => route.answer(query, await contextFor(access, route.worksWithoutStore)),
      );
    }
    await server.register(actions, { prefix: PREFIX });
    const needs = ({ query }: FastifyRequest) => needsOfState(namespacesAskedIn(query));
    server.get(`${PREFIX}/state`, { schema: { hide: true }, config: { needs } }, async ({ query, access }, reply) => {
      const lines = stateStream(await contextFor(access), namespacesAskedIn(query));
      return reply.type('application/jsonl').send(lines);
    });
    server.get(`${PREFIX}/openapi.json`, { schema: { hide: true } }, () => server.swagger());
  };
}
