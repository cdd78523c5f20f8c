import swagger from '@fastify/swagger';
import { FlotillaError, listAt, stringAt } from '@flotilla/model';
import { replicasOf, type Runtime } from '@flotilla/runtime';
import { Type } from '@sinclair/typebox';
import type { FastifyPluginAsync, FastifySchemaValidationError } from 'fastify';
import { bindingsQuery } from './bindings.ts';
import { clustersQuery } from './clusters.ts';
import { policiesQuery } from './policies.ts';
import type { AdminQuery, Sources } from './query.ts';
import { openRecords } from './records.ts';
import { revisionQuery } from './revision.ts';
import { servicesQuery } from './services.ts';
import { summaryQuery } from './summary.ts';

const PREFIX = '/admin/v1';
const QUERIES: AdminQuery[] = [summaryQuery, clustersQuery, bindingsQuery, policiesQuery, servicesQuery, revisionQuery];

const failure = Type.Object(
  { kind: Type.String(), reason: Type.String(), message: Type.String(), code: Type.Integer() },
  { description: 'A Kubernetes Status that names the cause' },
);

function describeFault({ instancePath, message = '', params }: FastifySchemaValidationError): string {
  const unknown = stringAt(params, 'additionalProperty');
  if (unknown !== undefined) return `unknown parameter "${unknown}"`;
  const choices = listAt(params, 'allowedValues');
  return `${instancePath.slice(1)}: ${choices.length > 0 ? `must be one of ${choices.join(', ')}` : message}`;
}

export function adminRoutes(runtime: Runtime): FastifyPluginAsync {
  const sources: Omit<Sources, 'require'> = {
    ...openRecords(runtime),
    replicasOf: async (service) => replicasOf(service, await runtime.objects.store.leases()),
  };

  return async (server) => {
    await server.register(swagger, {
      openapi: {
        info: { title: 'Flotilla admin queries', version: 'v1' },
        components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
        security: [{ token: [] }],
      },
    });
    server.setSchemaErrorFormatter((faults) => new FlotillaError('BadRequest', faults.map(describeFault).join('; ')));
    for (const route of QUERIES) {
      const response = { 200: { ...route.reply, description: route.summary }, default: failure };
      const schema = { summary: route.summary, operationId: route.path.slice(1), querystring: route.query, response };
      server.get(
        PREFIX + route.path,
        { schema, config: { needs: ({ query }) => route.needs(query) } },
        async ({ query, visit }) => {
          // So that a client sees its own writes.
          await runtime.cache.sync(runtime.signal);
          return route.answer(query, { ...sources, require: (action) => visit.require(action) });
        },
      );
    }
    server.get(`${PREFIX}/openapi.json`, { schema: { hide: true } }, () => server.swagger());
  };
}
