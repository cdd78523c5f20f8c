// Whether a ServiceAccount's token still holds.
import { FlotillaError, timestamp } from '@flotilla/base';
import { isTerminating, keyOf, type KubeObject, uidOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Ports, View } from '@flotilla/runtime';
import { type AccountClaims, rotatingTokens } from './account-tokens.ts';
import type { Authorities } from './authorities.ts';
import { authenticated, type Caller, serviceAccountGroups, serviceAccountUser } from './caller.ts';

const identityOnly = {
  project: ({
    apiVersion,
    kind,
    metadata: { namespace, name, uid, resourceVersion, deletionTimestamp },
  }: KubeObject) => ({
    apiVersion,
    kind,
    metadata: { namespace, name, uid, resourceVersion, deletionTimestamp },
  }),
};

export function openAccounts({ cache, clock, tasks }: Ports<'cache' | 'clock' | 'tasks'>, authorities: Authorities) {
  const tokens = rotatingTokens(authorities);
  /** Opened at the first token, so that a service that sees none holds nothing of Secrets. */
  let views: { accounts: View<KubeObject>; secrets: View<KubeObject> } | undefined;

  function whyEnded({ namespace, account, secret, life }: AccountClaims): string | undefined {
    const exists = (view: View<KubeObject> | undefined, { name, uid }: AccountClaims['account']) => {
      const found = view?.get(keyOf({ namespace, name }));
      return found && uidOf(found) === uid && !isTerminating(found);
    };
    if (life && life.until * 1000 <= clock.now()) return `the token expired at ${timestamp(life.until * 1000)}`;
    if (!exists(views?.accounts, account)) return "the token's ServiceAccount has been deleted";
    return secret && !exists(views?.secrets, secret) ? "the token's Secret has been deleted" : undefined;
  }

  return {
    tokens,

    /** Nothing for a token of another sort. It throws for one that has ended, or is for none of these audiences. */
    async holderOf(token: string, wanted: readonly string[]) {
      const [claims, issuer] = [tokens.read(token), tokens.issuerOf(token)];
      if (!claims || !issuer) return undefined;
      const audiences = wanted.filter((one) => claims.audiences.includes(one));
      if (audiences.length === 0) throw new FlotillaError('Unauthorized', 'the token is for another audience');
      views ??= {
        accounts: cache.partialView(builtIn.ServiceAccount, identityOnly),
        secrets: cache.partialView(builtIn.Secret, identityOnly),
      };
      await cache.reached(cache.revision, tasks.signal);
      const why = whyEnded(claims);
      if (why) throw new FlotillaError('Unauthorized', why);
      const { namespace, account } = claims;
      const user = serviceAccountUser(namespace, account.name);
      authorities.noteUse(issuer, user, clock.now());
      const caller: Caller = {
        ...authenticated(user, serviceAccountGroups(namespace), () => authorities.trusts(issuer) && !whyEnded(claims)),
        uid: account.uid,
      };
      return { caller, audiences };
    },
  };
}

export type Accounts = ReturnType<typeof openAccounts>;
