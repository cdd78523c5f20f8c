// The admin queries, and the token that opens them.
import type { Replies } from '@flotilla/api';

export type { Replies };
export type Query = Readonly<Record<string, string | number | undefined>>;
export type Reference = Replies['explain']['workload'];

const TOKEN = 'flotilla-token';

export class ApiError extends Error {
  /** 0 if there was no answer. */
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

/** It is kept for this tab only. One that came in the link is taken out of the address, and so out of the history. */
export function currentToken(): string | null {
  const linked = /^#token=(.+)$/.exec(location.hash)?.[1];
  if (linked) {
    keepToken(new URLSearchParams(`token=${linked}`).get('token'));
    history.replaceState(null, '', '#/');
  }
  return sessionStorage.getItem(TOKEN);
}

export function keepToken(token: string | null): void {
  if (token) sessionStorage.setItem(TOKEN, token);
  else sessionStorage.removeItem(TOKEN);
}

export const toSearch = (query: Query): string =>
  new URLSearchParams(
    Object.entries(query).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]])),
  ).toString();

export async function ask<Path extends keyof Replies>(
  path: Path,
  query: Query,
  signal: AbortSignal,
): Promise<Replies[Path]> {
  const token = sessionStorage.getItem(TOKEN) ?? '';
  if (/[^\x21-\x7e]/.test(token)) throw new ApiError(401, 'that is not a token');
  let reply: Response, body: unknown;
  try {
    reply = await fetch(`../admin/v1/${path}?${toSearch(query)}`, {
      headers: { authorization: `Bearer ${token}` },
      signal,
    });
    body = await reply.json();
  } catch {
    throw new ApiError(0, 'the control plane does not answer');
  }
  if (!reply.ok) throw new ApiError(reply.status, (body as { message?: string }).message ?? reply.statusText);
  return body as Replies[Path];
}
