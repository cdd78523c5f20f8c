// The rollout of one object by itself.
import { compareText } from '@flotilla/base/json';
import { withTemplateOf } from '@flotilla/kinds/binding';
import { isUp } from '@flotilla/kinds/cluster';
import { idOf, type Revision } from '@flotilla/kinds/rollout-history';
import { hasNoReplicas, provesHealthy, revisionIdOf, vacatedBy } from './copies.ts';
import { gateEffects, gatesOf } from './gates.ts';
import { heldRevision, type Past, withLatest } from './history.ts';
import { keptForNeeds } from './needs.ts';
import { advance, COMPLETE } from './progress.ts';
import { eventsOf, statusOf } from './report.ts';
import { latestOf, provedOf, pruned, withComeback, withLatestUndone, withOutcome } from './revisions.ts';
import type { Decision, Staged } from './staging.ts';

function rollOut(staged: Staged, past: Past): Decision {
  const { caches, binding, template, policy, works, targets, now } = staged;
  const latest = latestOf(past.revisions);
  const heldOn = (cluster: string) => heldRevision(past.revisions, revisionIdOf(works.get(cluster)));
  const copies = targets.toSorted(compareText).flatMap((target) => {
    const cluster = caches.clusters.get(target);
    const isHealthy = isUp(cluster) && provesHealthy(binding, works.get(target));
    return cluster ? { cluster, revision: heldOn(target).number, isHealthy } : [];
  });
  const attempt = { scope: 'binding', subject: binding, policy, revision: latest.number } as const;
  const [gates, before] = [gatesOf(attempt, caches, now), binding.status?.rollout];
  const advanced = latest.completed
    ? COMPLETE
    : advance(copies, {
        revision: latest.number,
        stages: policy.spec.stages,
        gates,
        before: before?.revision === latest.number && !before.together ? before : undefined,
        steering: binding.metadata.annotations,
        vacated: vacatedBy(binding).flatMap((one) => (targets.includes(one) ? [] : (caches.clusters.get(one) ?? []))),
        isIdle: hasNoReplicas(binding),
        now,
      });
  const { progress, againAt } = advanced;
  if (progress.phase === 'Halted' && policy.spec.undoOnHalt) {
    const undone = withLatestUndone(withOutcome(past.revisions, progress, gates), now);
    const revisions = withComeback(undone, provedOf(undone), now, progress.message);
    return rollOut(staged, { revisions, setAside: past.setAside ?? latestOf(undone) });
  }

  const inUse = [...[...works.values()].map(revisionIdOf), past.setAside && idOf(past.setAside)];
  const all = withOutcome(past.revisions, progress, gates);
  const recent = pruned(all, policy.spec.revisionHistoryLimit ?? 0, (one) => inUse.includes(idOf(one)));
  const kept = [...recent, ...keptForNeeds(all, recent, works.values())];
  const revisions = all.filter((one) => kept.includes(one));
  const rollout = {
    ...statusOf(policy, revisions, progress, past.setAside),
    templateGeneration: template.metadata.generation,
    overridesUndone: past.undone && true,
  };
  const isSent = (cluster: string) =>
    progress.phase === 'Complete' ||
    progress.clusters?.some((one) => one.name === cluster && one.revision === latest.number);
  // The first delivery counts as completed before it has run anywhere.
  const marked = (one: Revision) => ({ ...one, isRepeat: one.completed === true && latest.number > 1 });
  return {
    history: { revisions, undone: past.undone },
    rollout,
    proved: provedOf(revisions),
    revisionOn: (cluster) => marked(isSent(cluster) ? latestOf(revisions) : heldOn(cluster)),
    effects: [...gateEffects(attempt, advanced, caches), ...eventsOf(withTemplateOf(binding), before, rollout)],
    againAt,
  };
}

export function stageAlone(staged: Staged): Decision {
  const { history, live, binding, now } = staged;
  // Of what a release kept, only what it had proved means anything here.
  const revisions = history?.release ? staged.revisions.filter(({ completed }) => completed) : staged.revisions;
  return rollOut(staged, withLatest({ revisions, undone: history?.undone }, live, binding.metadata.annotations, now));
}
