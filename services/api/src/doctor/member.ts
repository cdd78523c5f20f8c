// Asks one member what Flotilla may do there, with Flotilla's own credential. The replies also show the clocks.
import { type Clock, FlotillaError } from '@flotilla/base';
import { stringifyJson, tryParseJson, valueAt } from '@flotilla/base/json';
import { leastOffsetMs, type MemberFacts, type NeededRight, type Right } from '@flotilla/doctor';
import { isPull } from '@flotilla/kinds/cluster';
import { reviews } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { errorFromStatus, pathOf } from '@flotilla/kube-client';
import type { MemberRoute } from '@flotilla/members';
import { AGENT_TIME_HEADER } from '@flotilla/rpc/agent';
import { addressOn } from '../members/address.ts';
import { scopesOf } from './needs.ts';
import { findDenied } from './reviews.ts';

/** The header `Date` has whole seconds. */
const DATE_PRECISION_MS = 1000;

export async function examineMember(
  clock: Clock,
  { cluster, server, token, dispatcher }: MemberRoute,
  needs: () => readonly NeededRight[],
  signal: AbortSignal,
): Promise<MemberFacts> {
  const address = addressOn(server, pathOf(reviews.SelfSubjectAccessReview));
  let clocks: Pick<MemberFacts, 'clockOffsetMs' | 'agentClockOffsetMs'> | undefined;

  /** It is a POST, and the member stores nothing. */
  async function review(resourceAttributes: Right): Promise<boolean> {
    const askedAt = clock.now();
    const { statusCode, headers, body } = await dispatcher.request({
      ...address,
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
      body: stringifyJson({ ...typeOf(reviews.SelfSubjectAccessReview), spec: { resourceAttributes } }),
      signal,
    });
    const offsetOf = (shown: number) =>
      Number.isFinite(shown) ? leastOffsetMs(shown, askedAt - DATE_PRECISION_MS, clock.now()) : undefined;
    clocks ??= {
      clockOffsetMs: offsetOf(Date.parse(String(headers.date))),
      agentClockOffsetMs: isPull(cluster) ? offsetOf(Date.parse(String(headers[AGENT_TIME_HEADER]))) : undefined,
    };
    const reply = tryParseJson(await body.text());
    if (statusCode >= 300) throw errorFromStatus(statusCode, reply);
    const allowed = valueAt(reply, 'status', 'allowed');
    if (typeof allowed !== 'boolean') throw new FlotillaError('InternalError', 'its answer is no access review');
    return allowed;
  }

  const rights = await findDenied(scopesOf(cluster), needs, review);
  return { ...rights, ...clocks };
}
