import { SERVED_KINDS } from '@flotilla/kinds';
import { DEFAULT_EXCLUSIONS } from '@flotilla/kinds/template';
import { isTemplateKind } from '@flotilla/kube/kind';
import type { Call, RpcHost } from '@flotilla/rpc';
import type { Interpreter } from '@flotilla/rules';
import { Inventory, Ownership, type Runtime } from '@flotilla/runtime';
import { openLedger } from './ledger.ts';
import { propagateNamespaces } from './namespaces-controller.ts';
import { serveBindings } from './rpc/service.ts';
import { reportStatus } from './status-controller.ts';
import { renderWorks } from './works-controller.ts';

const PARTITIONS = 16;

/** `interpreterFor` gives the interpreter to ask on behalf of a call, or with none on behalf of the controllers. */
export async function startBinding(
  runtime: Runtime,
  host: RpcHost,
  interpreterFor: (call?: Call) => Interpreter,
  exclusions = DEFAULT_EXCLUSIONS,
): Promise<void> {
  const templates = new Inventory(runtime.cache, SERVED_KINDS, isTemplateKind);
  const ledger = openLedger(runtime, templates);
  const ownership = await Ownership.start(runtime, 'binding', PARTITIONS, host.address);
  const interpreter = interpreterFor();
  renderWorks(runtime, ownership, ledger, interpreter);
  reportStatus(runtime, ownership, ledger, interpreter);
  propagateNamespaces(runtime, ownership, ledger, exclusions);
  serveBindings(runtime, host, ledger, interpreterFor);
}
