// The admin queries.
import type { Replies } from '@flotilla/api';
import { currentToken } from './token.ts';

export type { Replies };
export type Query = Readonly<Record<string, string | number | undefined>>;
export type Reference = Replies['explain']['workload'];

const QUERY_TIMEOUT_MS = 30_000;
const PROBE_TIMEOUT_MS = 1500;

export class ApiError extends Error {
  /** 0 if there was no answer. */
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

export const noAnswer = (): ApiError => new ApiError(0, 'the control plane does not answer');

export const isOutage = ({ code }: ApiError): boolean => code === 0 || code >= 500;

/** Every query needs the store, and the console's own files do not. */
export const isServerUp = (): Promise<boolean> =>
  fetch('icon.svg', { cache: 'no-store', signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) }).then(
    ({ ok }) => ok,
    () => false,
  );

export const toSearch = (query: Query): string =>
  new URLSearchParams(
    Object.entries(query).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]])),
  ).toString();

export async function ask<Path extends keyof Replies>(
  path: Path,
  query: Query,
  signal: AbortSignal,
  timeoutMs = QUERY_TIMEOUT_MS,
): Promise<Replies[Path]> {
  const token = currentToken() ?? '';
  if (/[^\x21-\x7e]/.test(token)) throw new ApiError(401, 'that is not a token');
  let reply: Response, body: unknown;
  try {
    reply = await fetch(`../admin/v1/${path}?${toSearch(query)}`, {
      headers: { authorization: `Bearer ${token}` },
      signal: AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]),
    });
    body = await reply.json();
  } catch {
    throw noAnswer();
  }
  if (!reply.ok) throw new ApiError(reply.status, (body as { message?: string }).message ?? reply.statusText);
  return body as Replies[Path];
}
