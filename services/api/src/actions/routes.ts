// The admin routes that are not plain queries: previewing an action, carrying it out, and signing in to do so.
import { type Client, perform } from '@flotilla/actions';
import type { Auth } from '@flotilla/auth';
import { FlotillaError, Scope } from '@flotilla/base';
import { errorFromStatus } from '@flotilla/kube-client';
import type { RequestAccess, SendAsCaller } from '@flotilla/kube-server';
import type { Ports } from '@flotilla/runtime';
import { type Static, Type } from '@sinclair/typebox';
import type { FastifyPluginCallback } from 'fastify';
import type { QueryContext, QueryContexts } from '../admin/context.ts';
import { operation } from '../admin/operation.ts';
import { consoleLinkRoute } from './console-link.ts';
import { openPreviews } from './preview/index.ts';
import type { Planner } from './preview/planner.ts';
import { rightsFor } from './rights.ts';
import { type Intent, intentSchema, orderSchema, previewSchema } from './schemas.ts';
import { actionFor, findTarget, needsOfTarget } from './target.ts';

interface Options {
  readonly auth: Auth;
  readonly planner?: Planner;
  /** That of the listener with no TLS, once it is open. */
  readonly consolePort: () => number | undefined;
}

const clientOf = (send: SendAsCaller, access: RequestAccess, { allObjects }: QueryContext): Client => ({
  async request(method, path, body) {
    const reply = await send(access, method, path, body);
    if (reply.code >= 300) throw errorFromStatus(reply.code, reply.body);
    return reply.body;
  },
  typeOf(type) {
    const kind = allObjects.kindOf(type);
    if (!kind) throw new FlotillaError('NotFound', `${type.apiVersion} has no kind ${type.kind} here`);
    return Promise.resolve({ apiVersion: type.apiVersion, plural: kind.plural });
  },
});

export function actionRoutes(
  ports: Ports<'clock' | 'tasks'>,
  { contextFor }: QueryContexts,
  options: Options,
): FastifyPluginCallback {
  const preview = openPreviews(ports, options.planner);
  return (server, _options, done) => {
    // A browser lets no other site send this type unasked, so none can act with a visitor's client certificate.
    server.removeAllContentTypeParsers();
    server.addContentTypeParser(
      'application/json',
      { parseAs: 'string' },
      server.getDefaultJsonParser('error', 'error'),
    );

    server.get<{ Querystring: Intent }>(
      '/preview',
      {
        schema: { ...operation('preview', 'What an action would change', previewSchema), querystring: intentSchema },
        config: { needs: ({ query }) => needsOfTarget(query) },
      },
      async ({ query, access }, reply) => {
        const wanted = new Scope(ports.tasks.signal);
        reply.raw.once('close', wanted.end);
        if (reply.raw.destroyed) wanted.end();
        const context = await contextFor(access);
        const decide = () => actionFor(findTarget(query, context), query);
        access.require(...rightsFor(decide(), context));
        return preview(decide, context, wanted.signal);
      },
    );

    server.post<{ Body: Static<typeof orderSchema> }>(
      '/actions',
      {
        schema: {
          ...operation('act', "Carries an action out, with the caller's rights", Type.Object({})),
          body: orderSchema,
        },
        // The body has not been read by then.
        config: { needs: () => [] },
      },
      async ({ body, access }) => {
        access.require(...needsOfTarget(body));
        const context = await contextFor(access);
        await perform(clientOf(server.sendAsCaller, access, context), actionFor(findTarget(body, context), body));
        return {};
      },
    );

    consoleLinkRoute(server, options.auth, options.consolePort);
    done();
  };
}
