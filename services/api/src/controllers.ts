import { SERVED_KINDS } from '@flotilla/kinds';
import { SYSTEM_NAMESPACES } from '@flotilla/kinds/template';
import { cleanupControllers, ensureNamespaces } from '@flotilla/kube-server';
import { isProtected } from '@flotilla/kube/kind';
import type { Ports } from '@flotilla/runtime';
import { accountTokensController } from './account-tokens/controller.ts';
import type { TokenIssuer } from './account-tokens/plan.ts';
import { bundledDefinitionsController, installBundledDefinitions } from './bundled-definitions/controller.ts';
import { clusterProfilesController } from './cluster-profiles/controller.ts';
import { eventsController } from './events/controller.ts';
import { impersonatorsController } from './impersonators/controller.ts';
import { jobTtlController } from './job-ttl/controller.ts';
import { systemNamespacesController } from './system-namespaces/controller.ts';
import { timelinesController } from './timeline/controller.ts';

/** One replica runs them at a time. */
export async function startApiControllers(
  ports: Ports<'cache' | 'controllers' | 'objects' | 'clock'>,
  issuer: TokenIssuer,
): Promise<void> {
  const { cache, objects, clock } = ports;
  const accountTokens = accountTokensController(cache, issuer);
  const controllers = [
    ...cleanupControllers(cache, SERVED_KINDS, isProtected),
    systemNamespacesController(cache),
    bundledDefinitionsController(cache),
    eventsController(cache, clock),
    timelinesController(cache),
    jobTtlController(cache, clock),
    clusterProfilesController(cache, clock),
    accountTokens,
    impersonatorsController(cache),
  ];
  await ensureNamespaces(objects, SYSTEM_NAMESPACES);
  await installBundledDefinitions(objects);
  const manager = await ports.controllers.start('api', { partitions: 1 });
  for (const spec of controllers) {
    const controller = manager.add(spec);
    if (spec === accountTokens) issuer.onChange?.(() => controller.sweep());
  }
}
