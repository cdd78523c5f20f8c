// What a change of a Cluster says of its taints and its readiness.
import { type Cluster, CORDONED_TAINT, describeTaint, DRAINING_TAINT } from '@flotilla/kinds/cluster';
import { conditionOf } from '@flotilla/kube';
import { lackingIn, MAX_NAMED, type Remark } from './remark.ts';

function* taintRemarks(before: Cluster, after: Cluster): Iterable<Remark> {
  const added = lackingIn(after.spec.taints, before.spec.taints, describeTaint);
  const removed = lackingIn(before.spec.taints, after.spec.taints, describeTaint);
  const has = (taints: typeof added, key: string) => taints.some((one) => one.key === key);
  if (has(added, DRAINING_TAINT)) yield { type: 'Draining', message: 'A drain was begun' };
  else if (has(added, CORDONED_TAINT)) yield { type: 'Cordoned', message: 'Cordoned' };
  if (has(removed, CORDONED_TAINT)) yield { type: 'Uncordoned', message: 'Uncordoned' };
  else if (has(removed, DRAINING_TAINT)) yield { type: 'Untainted', message: 'The drain was ended' };

  const others = (taints: typeof added) =>
    taints
      .filter(({ key }) => key !== DRAINING_TAINT && key !== CORDONED_TAINT)
      .slice(0, MAX_NAMED)
      .map(describeTaint);
  for (const taint of others(removed)) yield { type: 'Untainted', message: `Lost the taint ${taint}` };
  for (const taint of others(added)) yield { type: 'Tainted', message: `Got the taint ${taint}` };
}

export function* clusterRemarks(before: Cluster | undefined, after: Cluster | undefined): Iterable<Remark> {
  if (!before || !after) return;
  const [was, is] = [before, after].map((one) => conditionOf(one, 'Ready'));
  if (is?.status === 'True' && was?.status !== 'True') yield { type: 'Ready', message: 'Became Ready' };
  if (is && is.status !== 'True' && (!was || was.status === 'True')) {
    yield { type: 'NotReady', message: `Not Ready: ${conditionOf(after, 'Responding')?.message ?? is.message}` };
  }
  yield* taintRemarks(before, after);
}
