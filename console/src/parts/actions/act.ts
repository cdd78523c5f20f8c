import { ApiError, noAnswer } from '../../api.ts';
import { currentToken } from '../../token.ts';
import type { Offer } from './words.ts';

const ACTION_TIMEOUT_MS = 30_000;

/** It is sent once. Without an answer it may or may not have been carried out. */
export async function act(request: Offer['request']): Promise<void> {
  const reply = await fetch('../admin/v1/actions', {
    method: 'POST',
    headers: { authorization: `Bearer ${currentToken() ?? ''}`, 'content-type': 'application/json' },
    body: JSON.stringify(request),
    signal: AbortSignal.timeout(ACTION_TIMEOUT_MS),
  }).catch(() => undefined);
  if (!reply) throw noAnswer();
  if (reply.ok) return;
  const status = (await reply.json().catch(() => ({}))) as { message?: string };
  throw new ApiError(reply.status, status.message ?? reply.statusText);
}
