// Answers a request that is for the members, by its verb.
import { FlotillaError, hasCode } from '@flotilla/base';
import { failureStatus, sendJson, verbOf, warningHeaders } from '@flotilla/kube-server';
import type { Ports } from '@flotilla/runtime';
import type { FastifyReply } from 'fastify';
import { gapWarnings } from '../members/gap-warnings.ts';
import type { MemberProxy } from '../members/proxy.ts';
import { watchBudget } from './budget.ts';
import { discover } from './discovery.ts';
import { list } from './list.ts';
import { viewMetrics } from './metrics.ts';
import { exchange, get } from './named.ts';
import type { OpenRequest } from './open.ts';
import { missingIn, pathOn } from './request.ts';
import { review } from './review.ts';
import { isAccessReview, type ViewRoute } from './route.ts';
import type { Sources } from './sources.ts';
import { streamWatch } from './stream.ts';

/** A reply counts against the replica's budget until the client has it. */
const SENDING_TIMEOUT_MS = 60_000;
const MAX_MEMBER_WARNINGS = 20;

/** Their bodies are not objects, and they may last for hours. */
export const isStream = (subresource = ''): boolean =>
  ['log', 'exec', 'attach', 'portforward', 'proxy'].includes(subresource);

interface Answer {
  readonly code?: number;
  readonly body: unknown;
  readonly type?: string;
  readonly warnings?: readonly string[];
}

function operationOf(method: string, route: ViewRoute) {
  const { resource, query } = route;
  if (!resource && method === 'GET') return 'discovery';
  if (isAccessReview(route) && method === 'POST') return 'review';
  const verb = resource && verbOf(method, resource, query);
  if (resource?.subresource) {
    return isStream(resource.subresource) ? 'stream' : method === 'GET' ? 'subresource' : 'write';
  }
  if (verb === 'get' || verb === 'list' || verb === 'watch') return verb;
  if (resource?.name && (verb === 'update' || verb === 'patch' || verb === 'delete')) return 'write';
  const advice = "use one cluster's proxy, or the control plane";
  throw new FlotillaError('MethodNotAllowed', `${verb ?? method} is not possible across the fleet: ${advice}`);
}

export function viewServer(ports: Ports<'clock' | 'log' | 'metrics'>, proxy: MemberProxy, sources: Sources) {
  const { clock, log } = ports;
  const [metrics, reserveWatches] = [viewMetrics(ports), watchBudget()];

  return async (request: OpenRequest, route: ViewRoute, reply: FastifyReply): Promise<void> => {
    const { method, headers, access } = reply.request;
    const body = Buffer.isBuffer(reply.request.body) ? reply.request.body : undefined;
    const contentType = headers['content-type'];
    const operation = operationOf(method, route);
    const startedAt = clock.monotonic();

    /** Names the missing clusters, and counts them. */
    function beforeHeaders(fromMember: readonly string[] = []): void {
      const missing = request.signal.aborted ? [] : missingIn(request.gaps.splice(0));
      for (const { cluster, reason, error } of missing) {
        metrics.missing.inc({ cluster, reason });
        if (error) log.debug({ cluster, err: error }, 'the fleet view leaves a cluster out');
      }
      const warnings = [...warningHeaders(gapWarnings(missing)), ...fromMember.slice(0, MAX_MEMBER_WARNINGS)];
      if (warnings.length > 0) reply.raw.setHeader('warning', warnings);
      metrics.duration.observe({ operation }, (clock.monotonic() - startedAt) / 1000);
    }

    /** Nothing if it has been sent as a stream. */
    async function answer(): Promise<Answer | undefined> {
      switch (operation) {
        case 'discovery':
          return discover(request, route.path, headers.accept ?? '');
        case 'review': {
          const fleet = { ...sources, sourcesFor: (verb: string) => sources.of(route, [verb], access.caller) };
          const type = contentType?.split(';')[0] ?? '';
          return { code: 201, body: await review(request, fleet, type, body ?? Buffer.alloc(0)) };
        }
        case 'list':
          return { body: await list(request) };
        case 'get':
          return { body: await get(request) };
        case 'subresource':
        case 'write':
          if (request.query.has('dryRun')) access.noteDryRun();
          return exchange(request, await request.findHolder(), { method, body, contentType });
        case 'stream': {
          const source = await request.findHolder();
          beforeHeaders();
          const path = pathOn(request, source, request.query, route.tail);
          await proxy.forward({ cluster: source.cluster, path }, reply.request, reply, request.signal);
          return undefined;
        }
        case 'watch': {
          const release = reserveWatches(request.sources().length);
          metrics.watches.inc();
          await streamWatch(request, () => {
            beforeHeaders();
            access.record(200);
            return reply.hijack().raw;
          }).finally(() => {
            release();
            metrics.watches.dec();
          });
          return undefined;
        }
      }
    }

    const answered = await answer().catch((error: unknown): Answer => {
      // The usual 503 has Retry-After, for which kubectl would wait on the same clusters ten more times.
      if (hasCode(error, 'ServiceUnavailable')) return { code: 503, body: failureStatus(error) };
      // When the request itself is at fault, no cluster is.
      if (hasCode(error, 'BadRequest')) request.gaps.length = 0;
      beforeHeaders();
      throw error;
    });
    if (!answered) return;
    beforeHeaders(answered.warnings);
    const cancel = clock.after(SENDING_TIMEOUT_MS, () => reply.raw.destroy());
    if (request.signal.aborted) cancel();
    else request.signal.addEventListener('abort', cancel);
    await sendJson(reply, { code: 200, ...answered }, answered.type);
  };
}
