// The detector decides which policy holds which template, and makes its binding. It also sends dependencies along.
import { DEFAULT_EXCLUSIONS } from '@flotilla/kinds/template';
import type { RpcHost } from '@flotilla/rpc';
import type { Interpreter } from '@flotilla/rules';
import { PARTITIONS, type Ports } from '@flotilla/runtime';
import { openCaches } from './caches.ts';
import { claimsController } from './claims/controller.ts';
import { dependenciesController } from './dependencies/controller.ts';
import { dependencyListsController } from './dependency-lists/controller.ts';
import { policyFinalizersController } from './policy-finalizers/controller.ts';
import { policyStatusController } from './policy-status/controller.ts';
import { serveMatch } from './rpc/match.ts';
import { snapshotsController } from './snapshots/controller.ts';

export async function startDetector(
  ports: Ports<'cache' | 'controllers' | 'clock' | 'newUid'>,
  host: RpcHost,
  interpreter: Interpreter,
  { exclusions = DEFAULT_EXCLUSIONS, enforceQuotas = true } = {},
): Promise<void> {
  const caches = openCaches(ports.cache, exclusions, enforceQuotas);
  const manager = await ports.controllers.start('detector', { partitions: PARTITIONS, address: host.address });
  manager.add(claimsController(caches, interpreter));
  manager.add(policyFinalizersController(caches));
  manager.add(policyStatusController(caches, ports.clock));
  manager.add(dependencyListsController(caches, interpreter));
  manager.add(dependenciesController(caches));
  manager.add(snapshotsController(caches));
  serveMatch(ports, host, caches);
}
