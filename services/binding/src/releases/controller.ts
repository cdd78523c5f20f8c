import type { Clock } from '@flotilla/base';
import { changed, keysOf, notOwnWrite, versionsIn, watch } from '@flotilla/controller';
import { type Cluster, isUp } from '@flotilla/kinds/cluster';
import { bindingKeyOf } from '@flotilla/kinds/work';
import { isConditionTrue, isTerminating, keyOf } from '@flotilla/kube';
import type { StoreController } from '@flotilla/runtime';
import type { Caches } from '../caches.ts';
import { targetingChanged } from '../overrides/index.ts';
import { runFor } from '../rollouts/run-marks.ts';
import { planRelease } from './plan.ts';

/** A reconcile looks at every copy, and each of them reports by itself. */
const [UNDELAYED_COPIES, DELAY_PER_COPY_MS, MAX_DELAY_MS] = [1000, 0.02, 2000];

const availabilityChanged = changed((cluster: Cluster) => [isUp(cluster), isTerminating(cluster)]);

/** Keeps the revisions of each release, by the key of its policy, and says how far each may go. */
export function releasesController(caches: Caches, clock: Clock): StoreController {
  const { rolloutPolicies, releases, histories, bindings, works, clusters, approvals, windows } = caches;
  const unfinished = rolloutPolicies.index((one) =>
    one.spec.together && !isConditionTrue(one, 'Complete') ? [''] : [],
  );
  const releaseOf = (binding: string | undefined) => histories.get(binding ?? '')?.release?.key;
  const ifUnfinished = (key: string | undefined) =>
    key && !isConditionTrue(rolloutPolicies.get(key) ?? {}, 'Complete') ? key : undefined;

  return {
    name: 'releases',
    for: watch(rolloutPolicies).when(notOwnWrite),
    // A list may find one whose policy came and went unseen.
    owns: [watch(releases).when(({ listed }) => listed)],
    watches: [
      watch(histories).to((change) => versionsIn(change).map(({ release }) => release?.key)),
      watch(bindings).to(({ key, object }) => [releaseOf(key), runFor('release', object)]),
      watch(works).to(({ object }) => ifUnfinished(releaseOf(bindingKeyOf(object)))),
      watch(clusters)
        .when((change) => availabilityChanged(change) || targetingChanged(change))
        .toAll(() => keysOf(unfinished.get(''))),
      watch(approvals).to(
        ({ object: { metadata, spec } }) => spec.release && keyOf({ ...metadata, name: spec.release }),
      ),
      watch(windows).toAll(() => keysOf(unfinished.get(''))),
    ],
    debounceMs(key) {
      const copies = Object.keys(releases.get(key)?.seen ?? {}).length * clusters.size;
      return copies > UNDELAYED_COPIES ? Math.min(copies * DELAY_PER_COPY_MS, MAX_DELAY_MS) : 0;
    },
    async reconcile(key, { commit }) {
      const { effects, againAt } = planRelease(key, caches, clock.now());
      await commit(effects);
      return { againAt };
    },
  };
}
