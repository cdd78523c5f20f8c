// What a Work reports of one copy.
import { type FlotillaError, hasCode } from '@flotilla/base';
import { unlessEmpty } from '@flotilla/base/json';
import type { ManifestStatus } from '@flotilla/kinds/work';
import { keyOf, type KubeObject, splitApiVersion } from '@flotilla/kube';
import { bundledRulesFor, type Interpreter } from '@flotilla/rules';
import { requiredConfiguration } from '@flotilla/rules/pods';
import { standardFaultOf } from '@flotilla/rules/status';
import type { ApplyResult, WorkManifest } from './apply.ts';
import { asStale } from './staleness.ts';

/** Why the copy is unhealthy, if only the standard conditions say so. */
async function standardFaultIn(copy: KubeObject, interpreter: Interpreter): Promise<ManifestStatus['standardFault']> {
  const fault = bundledRulesFor(copy)?.InterpretHealth ? undefined : standardFaultOf(copy);
  return fault && !(await interpreter.definedOperations(copy)).includes('InterpretHealth') ? fault : undefined;
}

function missingFor({ member, work, recorded }: WorkManifest, ordinal: number, copy: KubeObject | undefined) {
  const missing = member.references.track(keyOf(work.metadata), ordinal, copy ? requiredConfiguration(copy) : [], (one) =>
    (recorded?.missing ?? []).some(({ kind, name }) => kind === one.kind && name === one.name),
  );
  return unlessEmpty(missing);
}

export async function statusOf(
  item: WorkManifest,
  ordinal: number,
  { copy, delivered }: ApplyResult,
  onFault: (reason: string, error: FlotillaError) => void,
): Promise<ManifestStatus> {
  const { manifest, type, interpreter, member, recorded } = item;
  const { name, namespace } = manifest.metadata;
  const identifier = {
    ordinal,
    ...splitApiVersion(type.apiVersion),
    kind: manifest.kind,
    resource: type.plural,
    namespace,
    name,
  };
  const staleness = member.stalenessOf(manifest);
  if (staleness) return asStale({ ...recorded, identifier, delivered }, staleness);
  const missing = missingFor(item, ordinal, copy);
  if (!copy) return { identifier, delivered, health: 'Unknown' };
  const reporting = (reason: string) => (error: unknown) => {
    if (!hasCode(error, 'Invalid')) throw error;
    onFault(reason, error);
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
  return { identifier, delivered, status, health: 'Unknown', ...verdict, missing };
}
