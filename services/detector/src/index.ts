import { CONTROL_PLANE_KINDS, type Interpreter, isTemplateKind } from '@flotilla/model';
import { Inventory, Ownership, type Runtime } from '@flotilla/runtime';
import { claimTemplates } from './claims-controller.ts';
import { finishDeletedPolicies } from './policy-finalizers.ts';
import { keepSnapshots } from './snapshots.ts';

const PARTITIONS = 16;

export async function startDetector(runtime: Runtime, interpreter: Interpreter): Promise<void> {
  const templates = new Inventory(runtime.cache, CONTROL_PLANE_KINDS, isTemplateKind);
  const ownership = await Ownership.start(runtime, 'detector', PARTITIONS);
  claimTemplates(runtime, ownership, templates, interpreter);
  finishDeletedPolicies(runtime, ownership);
  keepSnapshots(runtime, ownership, templates);
}
