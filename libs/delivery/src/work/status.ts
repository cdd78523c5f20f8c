// What a Work reports of one copy.
import { type FlotillaError, hasCode } from '@flotilla/base';
import { jsonEqual, objectAt, unlessEmpty } from '@flotilla/base/json';
import type { ManifestStatus } from '@flotilla/kinds/work';
import { keyOf, type KubeObject, splitApiVersion } from '@flotilla/kube';
import { bundledRulesFor, type Interpreter } from '@flotilla/rules';
import { hasFinished } from '@flotilla/rules/copies';
import { requiredConfiguration } from '@flotilla/rules/pods';
import { isJob, standardFaultOf } from '@flotilla/rules/status';
import { InterpreterOutage } from './errors.ts';
import { runOf } from './run-once.ts';
import { asStale } from './staleness.ts';
import type { ApplyResult, WorkManifest } from './target.ts';

/** The interpreter may only be restarting. For this long the last report stands. */
const OUTAGE_GRACE_MS = 15_000;

/** A rule's own fault comes with the reason for an event. */
export type OnFault = (error: FlotillaError, reason?: string) => void;

/** Why the copy is unhealthy, if only the standard conditions say so. */
async function standardFaultIn(copy: KubeObject, interpreter: Interpreter): Promise<ManifestStatus['standardFault']> {
  const fault = bundledRulesFor(copy)?.InterpretHealth ? undefined : standardFaultOf(copy);
  return fault && !(await interpreter.definedOperations(copy)).includes('InterpretHealth') ? fault : undefined;
}

function missingFor({ member, work, recorded }: WorkManifest, ordinal: number, copy: KubeObject | undefined) {
  const missing = member.references.track(
    keyOf(work.metadata),
    ordinal,
    copy ? requiredConfiguration(copy) : [],
    (one) => (recorded?.missing ?? []).some(({ kind, name }) => kind === one.kind && name === one.name),
  );
  return unlessEmpty(missing);
}

function identifierOf({ manifest: { kind, metadata }, type }: WorkManifest, ordinal: number) {
  const { namespace, name } = metadata;
  return { ordinal, ...splitApiVersion(type.apiVersion), kind, resource: type.plural, namespace, name };
}

async function interpret(interpreter: Interpreter, copy: KubeObject, onFault: OnFault) {
  const reporting = (reason: string) => (error: unknown) => {
    if (!hasCode(error, 'Invalid')) throw error;
    onFault(error, reason);
    return undefined;
  };
  const judge = async (): Promise<Pick<ManifestStatus, 'health' | 'standardFault'>> =>
    (await interpreter.InterpretHealth(copy))
      ? { health: 'Healthy' }
      : { health: 'Unhealthy', standardFault: await standardFaultIn(copy, interpreter) };
  const [status, verdict] = await Promise.all([
    interpreter.InterpretStatus(copy).catch(reporting('ReflectStatusFailed')),
    judge().catch(reporting('InterpretHealthFailed')),
  ]);
  return { status, health: 'Unknown' as const, ...verdict };
}

/** What needs no interpreter. */
function knownOf(item: WorkManifest, ordinal: number, { copy, delivered, differences, hasGoneUnseen }: ApplyResult) {
  const lastRun = hasGoneUnseen ? { ...item.recorded?.run, goneUnseen: true } : item.recorded?.run;
  const run = copy ? runOf(copy) : lastRun;
  return {
    identifier: identifierOf(item, ordinal),
    // A create whose answer was lost has left the uid of an earlier run.
    delivered: copy && run && delivered?.uid ? { ...delivered, uid: copy.metadata.uid } : delivered,
    ...differences,
    run,
  };
}

/** For a copy that has only just been written. */
export const unjudgedStatusOf = (item: WorkManifest, ordinal: number, result: ApplyResult): ManifestStatus => ({
  ...knownOf(item, ordinal, result),
  status: item.recorded?.status,
  health: 'Unknown',
});

/** `outage` is one that has already kept the manifest from being applied. */
export async function statusOf(
  item: WorkManifest,
  ordinal: number,
  result: ApplyResult,
  onFault: OnFault,
  outage?: InterpreterOutage,
): Promise<ManifestStatus> {
  const { manifest, interpreter, member, recorded } = item;
  const [{ copy, delivered, isFresh }, known] = [result, knownOf(item, ordinal, result)];
  // How a Job has ended cannot go out of date, and its copy may be cleaned up before it is read again.
  const status = copy && isJob(copy) && hasFinished(copy) ? objectAt(copy, 'status') : recorded?.status;
  const asBefore = { ...known, status, stale: recorded?.stale };
  const staleness = member.stalenessOf(manifest);
  if (staleness && !isFresh) return asStale(asBefore, staleness);

  function duringOutage({ since, message }: InterpreterOutage): ManifestStatus {
    const isBrief = member.clock.now() < since + OUTAGE_GRACE_MS && jsonEqual(delivered, recorded?.delivered);
    return isBrief && recorded ? recorded : asStale(asBefore, { since, cause: message }, true);
  }
  if (outage) return duringOutage(outage);
  const missing = missingFor(item, ordinal, copy);
  if (!copy) {
    return known.run?.finished
      ? { ...known, status: recorded?.status, health: recorded?.health }
      : { ...known, health: 'Unknown' };
  }
  try {
    return { ...known, ...(await interpret(interpreter, copy, onFault)), missing };
  } catch (error) {
    if (!(error instanceof InterpreterOutage)) throw error;
    onFault(error);
    return duringOutage(error);
  }
}
