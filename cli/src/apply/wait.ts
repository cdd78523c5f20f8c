import type { Replies } from '@flotilla/api';
import {
  FlotillaError,
  groupKindOf,
  identityOf,
  ignoring,
  type KubeObject,
  type ObjectReference,
  POLICY_KINDS,
  podLabelsOf,
  referenceTo,
} from '@flotilla/model';
import { type Api, poll } from '../client/api.ts';
import { readinessOf } from '../inspect/explain.ts';
import { describeObject, paint, styleOf } from '../output.ts';

type Explanation = Replies['explain'];

/** Waiting longer will not mend these. */
const FINAL = ['RolloutHalted', 'LazyPolicy', 'AlreadyOnMember'];

/** What the user is waiting for: the templates among the objects, and those that the policies among them hold. */
async function awaitedFor(
  api: Api,
  objects: readonly KubeObject[],
): Promise<Map<string, { workload: ObjectReference; mustRun: boolean }>> {
  const awaited = new Map<string, { workload: ObjectReference; mustRun: boolean }>();
  for (const object of objects) {
    const { namespace = '', name } = object.metadata;
    const isPolicy = POLICY_KINDS.some((kind) => groupKindOf(kind) === groupKindOf(object));
    const selected = isPolicy
      ? (await api.ask('explain-policy', { namespace, name })).templates.filter(
          ({ holds, reason }) => holds || reason === 'NotYetApplied',
        )
      : [];
    for (const { workload } of selected) awaited.set(identityOf(workload), { workload, mustRun: false });
    const workload = referenceTo(object);
    // A namespace goes everywhere with no policy.
    if (!isPolicy && object.kind !== 'Namespace') {
      awaited.set(identityOf(workload), { workload, mustRun: podLabelsOf(object) !== undefined });
    }
  }
  return awaited;
}

function progressOf({ workload, clusters, state, findings }: Explanation): string[] {
  const subject = describeObject(workload);
  const copies = clusters.flatMap((cluster) => {
    const { copy, name } = cluster;
    const detail = [readinessOf(cluster), copy?.message].filter(Boolean).join(', ');
    return copy
      ? `${subject} on ${name}: ${paint(styleOf(copy.state), copy.state)}${detail && paint(undefined, ` (${detail})`)}`
      : [];
  });
  const [{ message, reason } = { message: '', reason: '' }] = findings;
  const isToldAbove = state === 'Healthy' || ['InProgress', 'NotHealthy', 'RefusedByMember'].includes(reason);
  return isToldAbove ? copies : [...copies, `${subject}: ${paint(styleOf(state), message)}`];
}

export async function waitFor(api: Api, objects: readonly KubeObject[], timeout: number): Promise<void> {
  const awaited = await awaitedFor(api, objects);
  const shown = new Map<string, readonly string[]>();
  let unready: Explanation[] = [];
  let rounds = 0;
  const isHopeless = ({ state, findings }: Explanation) =>
    state === 'NotPropagated' || FINAL.includes(findings[0]?.reason ?? '');

  await poll(timeout, async () => {
    unready = [];
    for (const [identity, { workload, mustRun }] of awaited) {
      const { namespace, name } = workload;
      const explanation = await api
        .ask('explain', { kind: groupKindOf(workload), namespace, name })
        .catch(ignoring('BadRequest'));
      if (!explanation || (explanation.state === 'NotPropagated' && !mustRun)) continue;
      const lines = progressOf(explanation);
      for (const line of lines.filter((one) => !shown.get(identity)?.includes(one))) console.log(line);
      shown.set(identity, lines);
      if (explanation.state !== 'Healthy') unready.push(explanation);
    }
    rounds = unready.every(isHopeless) ? rounds + 1 : 0;
    // Twice in a row, since an edit that has only just been made may not show yet.
    return rounds > 1;
  });
  if (unready.length === 0) {
    console.log('Everything that is propagated is healthy.');
    return;
  }
  const causes = unready.map(({ workload, findings: [first] }) =>
    `${describeObject(workload)}: ${first?.message ?? ''} ${first?.advice ?? ''}`.trim(),
  );
  throw new FlotillaError(
    'ServiceUnavailable',
    [unready.every(isHopeless) ? 'it will not become healthy by itself' : 'timed out', ...causes].join('\n  '),
  );
}
