import { type FieldError, hasCode } from '@flotilla/base';
import {
  type Customization,
  customizes,
  OPERATIONS,
  ResourceInterpreterCustomization,
  scriptFieldOf,
  scriptOf,
} from '@flotilla/kinds/customization';
import type { KubeObject } from '@flotilla/kube';
import { invalid, type Kind } from '@flotilla/kube/kind';
import type { ScriptPool } from '@flotilla/lua';
import type { Ports } from '@flotilla/runtime';

/** Refuses a customization whose script does not compile, or for whose operation there already is one. */
export function admitScripts({ objects, tasks: { signal } }: Ports<'objects' | 'tasks'>, pool: ScriptPool) {
  async function faultsOf(customization: Customization, stored: Customization | undefined): Promise<FieldError[]> {
    const { metadata, spec } = customization;
    const rivals = (await objects.list(ResourceInterpreterCustomization)).filter(
      (other) => other.metadata.name !== metadata.name && customizes(other, spec.target),
    );
    const faults: FieldError[] = [];
    for (const operation of OPERATIONS) {
      const [field, script] = [scriptFieldOf(operation), scriptOf(customization, operation)];
      if (!script || (stored && customizes(stored, spec.target) && script === scriptOf(stored, operation))) continue;
      const rival = operation !== 'InterpretDependency' && rivals.find((other) => scriptOf(other, operation));
      if (rival) {
        const message = `conflicting with InterpreterOperation(${operation}) of existing ResourceInterpreterCustomization(${rival.metadata.name})`;
        faults.push({ field, message });
      }
      await pool.run('admission', { script }, signal).catch((error: unknown) => {
        if (!hasCode(error, 'Invalid')) throw error;
        faults.push({ field, message: `InterpreterOperation(${operation}) Lua script error: ${error.message}` });
      });
    }
    return faults;
  }

  return async (kind: Kind, draft: KubeObject, stored: KubeObject | undefined): Promise<void> => {
    if (kind !== ResourceInterpreterCustomization) return;
    const faults = await faultsOf(draft as Customization, stored as Customization | undefined);
    if (faults.length > 0) throw invalid(kind, draft.metadata.name, faults);
  };
}
