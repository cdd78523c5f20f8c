// The controllers that keep what is saved on the member up to date.
import type { Clock } from '@flotilla/base';
import { changed, type ControllerSpec, keysOf, type Lister, watch } from '@flotilla/controller';
import { expiryOf } from '@flotilla/delivery';
import type { Cluster } from '@flotilla/kinds/cluster';
import { isConditionTrue } from '@flotilla/kube';
import type { Saved } from './saved.ts';
import type { State } from './state.ts';

const WRITES_AT_ONCE = 8;
/** A new Work and its first report then share a write. */
const FIRST_SAVE_DELAY_MS = 500;
/** The reports that follow an edit share one too. Losing them costs only a write that changes nothing. */
const STATUS_SAVE_DELAY_MS = 4000;

function delayFor(state: State, key: string): number {
  if (!state.works.get(key) || state.isWaiting(key)) return 0;
  return state.isSaved(key) ? STATUS_SAVE_DELAY_MS : FIRST_SAVE_DELAY_MS;
}

export const savingController = (state: State, saved: Saved, clusters: Lister<Cluster>): ControllerSpec<unknown> => ({
  name: 'saved-works',
  for: watch(state.works).toAll(({ key }) => key),
  watches: [watch(state.arrivals), watch(state.settingsChanges).to(() => '')],
  hints: [
    watch(clusters)
      .when(changed((cluster) => isConditionTrue(cluster, 'Ready')))
      .toAll(() => keysOf(state.works.values())),
  ],
  concurrency: WRITES_AT_ONCE,
  debounceMs: (key) => delayFor(state, key),
  reconcile: (key) => (key ? saved.saveWork(key) : saved.saveSettings()),
});

export const repairsController = (saved: Saved): ControllerSpec<unknown> => ({
  name: 'secret-repairs',
  for: watch(saved.suspects),
  reconcile: (name) => saved.repair(name),
});

export const withdrawalsController = ({ withdrawals }: State, saved: Saved, clock: Clock): ControllerSpec<unknown> => ({
  name: 'withdrawals',
  for: watch(withdrawals).toAll(({ key }) => key),
  async reconcile(key) {
    const withdrawal = withdrawals.get(key);
    const againAt = withdrawal ? expiryOf(withdrawal) : Infinity;
    if (clock.now() >= againAt) withdrawals.set(key, undefined);
    await saved.saveWithdrawal(key);
    return { againAt };
  },
});
