// What a change of a binding, or of a release's policy, says of its rollout.
import { own } from '@flotilla/base/json';
import { type RolloutStatus, type StageProgress, Steering } from '@flotilla/kinds/binding';
import type { KubeObject } from '@flotilla/kube';
import { lackingIn, type Remark } from './remark.ts';

/** The others pass by themselves, or are told by whoever caused them. */
const TOLD_PHASES: Partial<Record<RolloutStatus['phase'], Remark['type']>> = {
  AwaitingApproval: 'Rollout',
  AwaitingWindow: 'Rollout',
  Halted: 'Halted',
  Undone: 'Undone',
};

export const approvalOf = (revision: number | string, stage: string): Remark => ({
  type: 'Approved',
  message: `Stage ${stage} of revision ${revision} was approved`,
});

export function* progressRemarks(
  before: RolloutStatus | undefined,
  after: RolloutStatus | undefined,
): Iterable<Remark> {
  if (!after || before === after) return;
  const { revision, phase, message, history, stages } = after;
  const onBehalfOf = `${after.clusterWide ? 'Cluster' : ''}RolloutPolicy ${after.policy}`;
  const isSame = before?.revision === revision;
  for (const one of lackingIn(history, before?.history, (made) => String(made.revision))) {
    yield { type: 'Revision', message: `Revision ${one.revision} was made: ${one.cause}`, onBehalfOf };
  }
  const begun = (stage: StageProgress) => stage.phase === 'Current' && !stage.awaitsApproval;
  const earlier = isSame ? before.stages?.filter(begun) : [];
  for (const { name } of lackingIn(stages?.filter(begun), earlier, (stage) => stage.name)) {
    const clusters = after.clusters?.filter(({ stage }) => stage === name).map((cluster) => cluster.name);
    yield { type: 'Rollout', message: `Revision ${revision} reached stage ${name}`, clusters, onBehalfOf };
  }
  if (isSame && before.phase === phase) return;
  const type = TOLD_PHASES[phase];
  if (type) yield { type, message, onBehalfOf };
  if (phase === 'Complete') yield { type: 'Rollout', message: `Revision ${revision} is complete`, onBehalfOf };
}

export function* steeringRemarks(before: KubeObject | undefined, after: KubeObject | undefined): Iterable<Remark> {
  if (!before || !after || before.metadata.annotations === after.metadata.annotations) return;
  const valuesOf = (key: string) => [before, after].map(({ metadata }) => own(metadata.annotations, key));
  const [wasPaused, isPaused] = valuesOf(Steering.paused).map((value) => value === 'true');
  const [[lastHalt, halt], [lastUndo, undo]] = [valuesOf(Steering.resumed), valuesOf(Steering.undo)];
  if (isPaused && !wasPaused) yield { type: 'Paused', message: 'The rollout was paused' };
  if (undo && undo !== lastUndo) {
    yield { type: 'UndoRequested', message: `An undo was asked for, from revision ${undo.replace('/', ' to ')}` };
  } else if ((wasPaused && !isPaused) || (halt && halt !== lastHalt)) {
    yield { type: 'Resumed', message: 'The rollout was resumed' };
  }
  const [had, has] = valuesOf(Steering.approved).map((list) => list?.split(',').filter(Boolean));
  for (const one of lackingIn(has, had, String).slice(0, 10)) {
    const [revision = '', stage = ''] = one.split('/');
    yield approvalOf(revision, stage);
  }
}
