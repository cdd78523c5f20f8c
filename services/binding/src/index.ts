import { CONTROL_PLANE_KINDS, type Interpreter, isTemplateKind } from '@flotilla/model';
import { Inventory, Ownership, type Runtime } from '@flotilla/runtime';
import { openLedger } from './ledger.ts';
import { propagateNamespaces } from './namespaces-controller.ts';
import { reportStatus } from './status-controller.ts';
import { renderWorks } from './works-controller.ts';

const PARTITIONS = 16;

export async function startBinding(runtime: Runtime, interpreter: Interpreter): Promise<void> {
  const ledger = openLedger(runtime);
  const templates = new Inventory(runtime.cache, CONTROL_PLANE_KINDS, isTemplateKind);
  const ownership = await Ownership.start(runtime, 'binding', PARTITIONS);
  renderWorks(runtime, ownership, ledger, interpreter);
  reportStatus(runtime, ownership, ledger, templates, interpreter);
  propagateNamespaces(runtime, ownership, ledger);
}
