// Asks a member what a caller may read there, since the cache was filled with Flotilla's own rights.
import { json } from 'node:stream/consumers';
import type { Caller, ResourceAction } from '@flotilla/auth';
import { digestOf, FlotillaError, withTimeout } from '@flotilla/base';
import { stringifyJson, valueAt } from '@flotilla/base/json';
import type { Cluster } from '@flotilla/kinds/cluster';
import { uidOf } from '@flotilla/kube';
import { reviews } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { pathOf } from '@flotilla/kube-client';
import type { Ports } from '@flotilla/runtime';
import { CLUSTER_TIMEOUT_MS } from '../members/fan-out.ts';
import type { MemberProxy } from '../members/proxy.ts';

/** So long after it is taken away on a member, a right may still be used here. */
const REVIEW_LIFETIME_MS = 5000;
const MAX_REMEMBERED = 20_000;
/** It is read into memory, and a member could make it endless. */
const MAX_REVIEW_CHUNKS = 16;

/** It throws if the member does not say. */
export type Review = (cluster: Cluster, caller: Caller, action: ResourceAction) => Promise<boolean>;

/** The review is sent as any request through the cluster's proxy is, so the member sees the same user and groups. */
export function accessReviews({ clock, tasks }: Ports<'clock' | 'tasks'>, proxy: Pick<MemberProxy, 'request'>): Review {
  const { SelfSubjectAccessReview } = reviews;
  /** The oldest first. */
  const remembered = new Map<string, { readonly until: number; readonly isAllowed: Promise<boolean> }>();

  async function ask(cluster: string, caller: Caller, resourceAttributes: ResourceAction, signal: AbortSignal) {
    const { statusCode, body } = await proxy.request({ cluster, path: pathOf(SelfSubjectAccessReview) }, caller, {
      method: 'POST',
      headers: { accept: 'application/json', 'content-type': 'application/json' },
      body: stringifyJson({ ...typeOf(SelfSubjectAccessReview), spec: { resourceAttributes } }),
      signal,
    });
    const reply: unknown = await json(body.take(MAX_REVIEW_CHUNKS));
    // The member does not let its impersonator act as this caller.
    if (statusCode === 403) return false;
    if (statusCode >= 300) throw new FlotillaError('ServiceUnavailable', `the access review got ${statusCode}`);
    return valueAt(reply, 'status', 'allowed') === true;
  }

  return (cluster, caller, action) => {
    for (const [key, { until }] of remembered) {
      if (until > clock.monotonic() && remembered.size < MAX_REMEMBERED) break;
      remembered.delete(key);
    }
    const key = digestOf(stringifyJson([uidOf(cluster), caller.name, caller.groups, action]));
    const known = remembered.get(key);
    if (known && known.until > clock.monotonic()) return known.isAllowed;
    // Others may come to wait for it, so it does not end with this request.
    const isAllowed = withTimeout(clock, CLUSTER_TIMEOUT_MS, tasks.signal, (signal) =>
      ask(cluster.metadata.name, caller, action, signal),
    );
    remembered.set(key, { until: clock.monotonic() + REVIEW_LIFETIME_MS, isAllowed });
    return isAllowed;
  };
}
