import type { Clock } from '@flotilla/base';
import { stringAt } from '@flotilla/base/json';
import { watch } from '@flotilla/controller';
import { isJoinToken, JOIN_TOKEN_PREFIX, joinTermsOf } from '@flotilla/kinds/join-token';
import { builtIn } from '@flotilla/kube/built-in';
import type { StoreController } from '@flotilla/runtime';
import { remove } from '@flotilla/store';
import type { Caches } from '../caches.ts';

/** Deletes a join token once it has expired. One that is used up stays until then, for an agent that asks again. */
export function joinTokensController({ joinTokens }: Caches, clock: Clock): StoreController {
  return {
    name: 'join-tokens',
    for: watch(joinTokens).to(({ key }) => (key.startsWith(JOIN_TOKEN_PREFIX) ? key : undefined)),
    async reconcile(key, { commit }) {
      const token = joinTokens.get(key);
      if (!token || !isJoinToken(token) || !stringAt(token, 'data', 'expiration')) return 'done';
      const { expiresAt } = joinTermsOf(token);
      if (clock.now() < expiresAt) return { againAt: expiresAt };
      await commit([remove(builtIn.Secret, token)]);
      return 'done';
    },
  };
}
