import type { Replies } from '@flotilla/api';
import { isWaitingFutile, type ReasonCode } from '@flotilla/assess';
import { FlotillaError, ignoring } from '@flotilla/base';
import { groupKindOf, type KubeObject, type ObjectReference } from '@flotilla/kube';
import { type Api, poll } from '../../client/api.ts';
import { inParallel } from '../../client/in-parallel.ts';
import { explainPolicy } from '../../client/policies.ts';
import { describeObject, paint, styleOf } from '../../terminal/output.ts';
import { readinessOf } from '../explain/workload.ts';
import { type Awaited, awaitedFor, isUsableUnpropagated } from './awaited.ts';

type Explanation = Replies['explain'];

/** The line of each copy already says as much. */
const SHOWN_BY_COPIES: readonly ReasonCode[] = ['InProgress', 'NotHealthy', 'RefusedByMember'];

interface Watch extends Awaited {
  /** None for a kind that belongs to the control plane. */
  latest?: Explanation;
  shown: readonly string[];
  /** How many rounds in a row it has been healthy. */
  healthyRounds: number;
}

const isHopeless = ({ state, findings: [first] }: Explanation) =>
  first !== undefined && isWaitingFutile(state, first.reason);

const isExcused = ({ workload, isNamed, latest }: Watch) =>
  !latest || (latest.state === 'NotPropagated' && (!isNamed || isUsableUnpropagated(workload)));

function progressOf({ workload, clusters, state, findings }: Explanation): string[] {
  const subject = describeObject(workload);
  const copies = clusters.flatMap((cluster) => {
    const { copy, name } = cluster;
    // The replicas of a copy that has yet to get the change are those of the one before.
    const detail = [copy?.state !== 'Pending' && readinessOf(cluster), copy?.message].filter(Boolean).join(', ');
    return copy
      ? `${subject} on ${name}: ${paint(styleOf(copy.state), copy.state)}${detail && paint(undefined, ` (${detail})`)}`
      : [];
  });
  const [first] = findings;
  if (!first || state === 'Healthy' || SHOWN_BY_COPIES.includes(first.reason)) return copies;
  return [...copies, `${subject}: ${paint(styleOf(state), first.message)}`];
}

async function lookAt(api: Api, watch: Watch): Promise<void> {
  const { namespace, name } = watch.workload;
  const query = { kind: groupKindOf(watch.workload), namespace, name };
  watch.latest = await api.ask('explain', query).catch(ignoring('BadRequest'));
  watch.healthyRounds = (watch.latest?.state ?? 'Healthy') === 'Healthy' ? watch.healthyRounds + 1 : 0;
  const lines = watch.latest && !isExcused(watch) ? progressOf(watch.latest) : [];
  for (const line of lines.filter((one) => !watch.shown.includes(one))) console.log(line);
  watch.shown = lines;
}

function note(subject: ObjectReference, [first]: Replies['explain-policy']['findings']): void {
  if (first && first.state !== 'Healthy' && first.reason !== 'Excluded') {
    console.log(paint(undefined, `Note: ${describeObject(subject)}: ${first.message}`));
  }
}

/** `earlier` is what the policies among the objects affected before they were applied. */
export async function waitFor(
  api: Api,
  objects: readonly KubeObject[],
  earlier: readonly ObjectReference[],
  timeout: number,
): Promise<void> {
  const { awaited, idlePolicies } = await awaitedFor(api, objects, earlier);
  const watches = awaited.map((one): Watch => ({ ...one, shown: [], healthyRounds: 0 }));
  const unready = () =>
    watches.flatMap((watch) => (watch.latest && watch.healthyRounds === 0 && !isExcused(watch) ? watch.latest : []));
  let rounds = 0;

  // Each outcome must be seen twice in a row, since an edit that has only just been made may not show yet.
  await poll(timeout, async () => {
    const open = watches.filter(({ healthyRounds }) => healthyRounds < 2);
    await inParallel(open, (watch) => lookAt(api, watch));
    rounds = unready().every(isHopeless) ? rounds + 1 : 0;
    return rounds > 1;
  });
  for (const policy of idlePolicies) note(policy, (await explainPolicy(api, policy)).findings);
  for (const { workload, latest } of watches.filter(isExcused)) note(workload, latest?.findings ?? []);
  if (unready().length === 0) {
    console.log('Everything that is propagated is healthy.');
    return;
  }
  const causes = unready().map(({ workload, findings: [first] }) =>
    paint(undefined, `${describeObject(workload)}: ${first?.message ?? ''} ${first?.advice ?? ''}`.trim()),
  );
  throw new FlotillaError(
    'ServiceUnavailable',
    [unready().every(isHopeless) ? 'it will not become healthy by itself' : 'timed out', ...causes].join('\n  '),
  );
}
