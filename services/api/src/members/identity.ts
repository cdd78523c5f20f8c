// As whom a request goes on to a member, and with which of the cluster's tokens.
import { json } from 'node:stream/consumers';
import { ADMINS, CALLER_EXTRA, type Caller, narrowedTo, proxySubjects } from '@flotilla/auth';
import { withTimeout } from '@flotilla/base';
import { valueAt } from '@flotilla/base/json';
import { isPull } from '@flotilla/kinds/cluster';
import { builtIn } from '@flotilla/kube/built-in';
import type { MemberRoute } from '@flotilla/members';
import type { Ports } from '@flotilla/runtime';
import type { Dispatcher } from 'undici';
import { addressOn } from './address.ts';

const REVIEW_TIMEOUT_MS = 10_000;
const REVIEW_LIFETIME_MS = 10_000;
const MAX_REVIEW_CHUNKS = 16;

/** Headers are bytes, and names are UTF-8. */
const asHeader = (text: string) => Buffer.from(text).toString('latin1');

const headersFor = (token: string | undefined, { name, groups }: Pick<Caller, 'name' | 'groups'>, caller: Caller) => ({
  ...(token && { authorization: `Bearer ${token}` }),
  'impersonate-user': asHeader(name),
  'impersonate-group': groups.filter((group) => group !== 'system:authenticated').map(asHeader),
  ...(name !== caller.name && { [`impersonate-extra-${CALLER_EXTRA}`]: asHeader(caller.name) }),
});

/** Nothing if the member does not say. */
async function mayImpersonateAnyone({ dispatcher, server, token = '' }: MemberRoute, signal: AbortSignal) {
  const { body } = await dispatcher.request({
    ...addressOn(server, '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews'),
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify({
      apiVersion: 'authorization.k8s.io/v1',
      kind: 'SelfSubjectAccessReview',
      spec: { resourceAttributes: { verb: 'impersonate', resource: 'groups', name: ADMINS } },
    }),
    signal,
  });
  return valueAt(await json(body.take(MAX_REVIEW_CHUNKS)), 'status', 'allowed');
}

export function proxyIdentities({ cache, clock, tasks }: Ports<'cache' | 'clock' | 'tasks'>) {
  const [roles, bindings] = [cache.view(builtIn.ClusterRole), cache.view(builtIn.ClusterRoleBinding)];
  const reviews = new WeakMap<Dispatcher, { readonly at: number; readonly isNarrow: Promise<boolean> }>();

  /** Release 0.1.0 let the impersonator be anyone, and its members may grant rights to any group. Only the member can tell. */
  function hasNarrowImpersonator(route: MemberRoute): Promise<boolean> {
    const last = reviews.get(route.dispatcher);
    if (last && clock.monotonic() < last.at + REVIEW_LIFETIME_MS) return last.isNarrow;
    const isNarrow = withTimeout(clock, REVIEW_TIMEOUT_MS, tasks.signal, (signal) =>
      mayImpersonateAnyone(route, signal),
    )
      .catch(() => undefined)
      .then((allowed) => {
        if (allowed === undefined) reviews.delete(route.dispatcher);
        return allowed === false;
      });
    reviews.set(route.dispatcher, { at: clock.monotonic(), isNarrow });
    return isNarrow;
  }

  /** The headers that say so. */
  return async (route: MemberRoute, caller: Caller) => {
    const { cluster, token, executorToken } = route;
    const isNarrow = isPull(cluster) || (cluster.spec.impersonatorSecretRef && (await hasNarrowImpersonator(route)));
    if (!isNarrow) return headersFor(token, caller, caller);
    // They can make the executor do anything as it is, and so need not wait for a role.
    if (caller.groups.includes(ADMINS)) return headersFor(executorToken, caller, caller);
    const subjects = proxySubjects(cluster.metadata.name, bindings.values(), roles);
    return headersFor(token, narrowedTo(subjects, caller), caller);
  };
}
