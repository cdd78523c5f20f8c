// The binding service renders one Work for each of a binding's clusters, and reports their status back.
import { DEFAULT_EXCLUSIONS } from '@flotilla/kinds/template';
import type { Call, RpcHost } from '@flotilla/rpc';
import type { Interpreter } from '@flotilla/rules';
import { PARTITIONS, type Ports } from '@flotilla/runtime';
import { type BindingOptions, openCaches } from './caches.ts';
import { extraChargesController } from './extra-charges/controller.ts';
import { countRollouts } from './metrics.ts';
import { namespacesController } from './namespaces/controller.ts';
import { quotasController } from './quotas/controller.ts';
import { measureQuotas } from './quotas/metrics.ts';
import { releasesController } from './releases/controller.ts';
import { serveBindings } from './rpc/service.ts';
import { statusController } from './status/controller.ts';
import { worksController } from './works/controller.ts';

/** `interpreterFor` gives the interpreter to ask on behalf of a call, or with none on behalf of the controllers. */
export async function startBinding(
  ports: Ports<'cache' | 'controllers' | 'objects' | 'clock' | 'newUid' | 'metrics'>,
  host: RpcHost,
  interpreterFor: (call?: Call) => Interpreter,
  { exclusions = DEFAULT_EXCLUSIONS, enforceQuotas = true, ...options }: Partial<BindingOptions> = {},
): Promise<void> {
  const [caches, interpreter] = [openCaches(ports, { exclusions, enforceQuotas, ...options }), interpreterFor()];
  const manager = await ports.controllers.start('binding', { partitions: PARTITIONS, address: host.address });
  manager.add(worksController(caches, interpreter, ports.clock));
  manager.add(releasesController(caches, ports.clock));
  manager.add(statusController(caches, interpreter, ports.clock));
  manager.add(namespacesController(caches, exclusions));
  manager.add(quotasController(caches));
  manager.add(extraChargesController(caches, interpreter));
  countRollouts(ports.metrics, caches);
  measureQuotas(ports.metrics, caches);
  serveBindings(ports, host, caches, interpreterFor);
}
