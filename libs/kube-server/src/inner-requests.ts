// Requests that a route makes for its own caller. They take the way of any other: authorization, admission and audit.
import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { parseJson, stringifyJson } from '@flotilla/base/json';
import type { FastifyInstance } from 'fastify';
import type { RequestAccess } from './request-access.ts';

/** Its value is known only inside this process, and only while the request lasts. */
const HEADER = 'flotilla-inner-request';

/** A patch is a JSON merge patch. */
export type SendAsCaller = (
  access: RequestAccess,
  method: 'GET' | 'POST' | 'PUT' | 'PATCH',
  url: string,
  body?: object,
) => Promise<{ code: number; body: unknown }>;

export function innerRequests(server: Pick<FastifyInstance, 'inject'>) {
  const open = new Map<unknown, RequestAccess>();
  const send: SendAsCaller = async (access, method, url, body) => {
    const id = randomUUID();
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const headers = { [HEADER]: id, 'user-agent': 'flotilla', ...(body && { 'content-type': type }) };
    open.set(id, access.inner(url));
    try {
      const reply = await server.inject({ method, url, headers, body: body && stringifyJson(body) });
      return { code: reply.statusCode, body: parseJson(reply.body) };
    } finally {
      open.delete(id);
    }
  };
  /** Nothing for a request from outside. */
  const accessOf = ({ headers }: IncomingMessage) => open.get(headers[HEADER]);
  return { send, accessOf };
}
