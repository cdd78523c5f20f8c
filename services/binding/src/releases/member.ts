// One object's part in a release: it keeps its own contents, and the release says which of them each cluster gets.
import { timestamp } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { isLeftBehind, type RolloutStatus } from '@flotilla/kinds/binding';
import { idOf, releaseHistoryKindOf, type Revision } from '@flotilla/kinds/rollout-history';
import type { RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import { generationOf, keyOf, revisionOf, uidOf } from '@flotilla/kube';
import { isJob } from '@flotilla/rules/status';
import { absent, unchanged } from '@flotilla/store';
import type { Caches } from '../caches.ts';
import { revisionIdOf } from '../rollouts/copies.ts';
import { removeGates } from '../rollouts/gates.ts';
import { keptForNeeds } from '../rollouts/needs.ts';
import { latestOf, provedOf } from '../rollouts/revisions.ts';
import type { Decision, Staged } from '../rollouts/staging.ts';
import { clustersOutside } from './members.ts';
import { changingIn, revisionOn } from './revisions.ts';
import { summaryOf, whileGathering } from './status.ts';

/** An object that joins later than this does so by an edit of its own, and is taken as it is. */
const JOINING_MS = 60_000;

/** The store's revision at which the policy came to select what joins it now. */
export function selectedAtOf(policy: RolloutPolicy, caches: Caches, now: number): number | undefined {
  const { selected } = caches.releaseOf(policy) ?? {};
  if (!selected || policy.status?.observedGeneration !== generationOf(policy)) return revisionOf(policy);
  return now < Date.parse(selected.at) + JOINING_MS ? selected.revision : undefined;
}

/** The release's progress on this object's clusters. */
function rolloutOf({ policy, template, targets }: Staged, isSeen: boolean, isChanging: boolean): RolloutStatus {
  const unbegun: RolloutStatus = {
    policy: policy.metadata.name,
    revision: 0,
    phase: 'Complete',
    message: '',
    history: [],
  };
  const whole = policy.status?.rollout ?? unbegun;
  const [rollout, mine] = [isChanging ? whole : summaryOf(whole), new Set(targets)];
  const shown = {
    ...rollout,
    together: true,
    history: [],
    templateGeneration: template.metadata.generation,
    clusters: rollout.clusters?.filter(({ name }) => mine.has(name)),
  };
  return isSeen ? shown : whileGathering(shown);
}

export function stageInRelease(staged: Staged): Decision {
  const { caches, binding, template, policy, isDependency, history, live, works, targets, now } = staged;
  const [key, release] = [keyOf(binding.metadata), caches.releaseOf(policy)];
  const held = (id: string | undefined) => staged.revisions.find((one) => idOf(one) === id);
  const listed = (release?.revisions ?? [])
    .map(({ objects }) => held(own(objects, key)))
    .filter((one) => one !== undefined);
  const isNew = history?.release?.uid !== uidOf(policy);
  const running = isNew ? staged.revisions.findLast(({ completed }) => completed) : held(history.release.found);
  const found = listed.length > 0 ? undefined : running;
  const proved = found ?? held(release && own(provedOf(release.revisions).objects, key));

  const latest = { number: 0, createdAt: timestamp(now), cause: '', ...held(idOf(live)), ...live };
  const onClusters = [...works.values()].map((work) => held(revisionIdOf(work)));
  const earlier = staged.revisions.filter((one) => idOf(one) !== idOf(live));
  const inUse = earlier.filter((one) => [found, ...listed, ...onClusters].includes(one));
  const needed = keptForNeeds(earlier, [...inUse, latest], works.values());
  const kept = earlier.filter((one) => inUse.includes(one) || needed.includes(one));
  const revisions = [...kept, latest].map((one) => ({
    ...one,
    completed: (proved && idOf(one) === idOf(proved)) || undefined,
  }));
  const current = (one: Revision | undefined) => one && revisions.find((other) => idOf(other) === idOf(one));

  const outside = isDependency ? clustersOutside(policy, binding, caches) : [];
  const seen = own(release?.seen, key);
  // The release leaves out a deleted object, or a dependency, that no workload names.
  const isSeen = release !== undefined && (seen ? seen === idOf(live) : isDependency === true || isLeftBehind(binding));
  const contentOn: Decision['revisionOn'] = (cluster) => {
    const revision = release && listed.length > 0 ? revisionOn(release, cluster) : undefined;
    // Until the release has taken it in, it stays as it is.
    const content = revision ? held(own(revision.objects, key)) : (held(revisionIdOf(works.get(cluster))) ?? found);
    const sent = current(content) ?? (outside.includes(cluster) ? latestOf(revisions) : undefined);
    return sent && { ...sent, isRepeat: revision?.completed ?? !revision };
  };
  const changesCopy = (cluster: string) => {
    const content = contentOn(cluster);
    return (content && idOf(content)) !== revisionIdOf(works.get(cluster));
  };
  // The release must not list a content in the very moment that it is dropped here. Nor may a copy change by a revision
  // that the release has left, since its other objects go by the new one, and may be taking away what this one needs.
  const reliesOnRelease = kept.length < earlier.length || targets.some(changesCopy);
  const kind = releaseHistoryKindOf(policy.metadata);
  const stored = caches.releases.get(keyOf(policy.metadata));
  const guard = reliesOnRelease ? [stored ? unchanged(kind, stored) : absent(kind, policy.metadata)] : [];
  return {
    history: {
      revisions,
      release: { key: keyOf(policy.metadata), uid: uidOf(policy), isDependency, found: found && idOf(found) },
    },
    rollout: rolloutOf(staged, isSeen, release !== undefined && changingIn(release).has(key)),
    proved: current(proved),
    revisionOn: contentOn,
    // A Job that is deleted is simply gone. No undo may run it again.
    isInRelease: !isJob(template) && (!isLeftBehind(binding) || listed.length > 0 || found !== undefined),
    effects: [...guard, ...removeGates('binding', key, binding, caches)],
    againAt: Infinity,
  };
}
