import type { Clock } from '@flotilla/base';
import { watch } from '@flotilla/controller';
import { expiryOf } from '@flotilla/delivery';
import { Withdrawal } from '@flotilla/kinds/withdrawal';
import type { StoreController } from '@flotilla/runtime';
import { remove } from '@flotilla/store';
import type { Caches } from '../caches.ts';

/** Removes the record of a withdrawn Work once no create can still be on its way. */
export function withdrawalsController({ withdrawals }: Caches, clock: Clock): StoreController {
  return {
    name: 'withdrawals',
    for: watch(withdrawals).toAll(({ key }) => key),
    async reconcile(key, { commit }) {
      const withdrawal = withdrawals.get(key);
      if (!withdrawal) return 'done';
      if (clock.now() < expiryOf(withdrawal)) return { againAt: expiryOf(withdrawal) };
      await commit([remove(Withdrawal, withdrawal)]);
      return 'done';
    },
  };
}
