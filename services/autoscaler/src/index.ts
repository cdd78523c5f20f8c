// The autoscaler sets the replicas of templates: by their metrics, by the clock, and by what members have scaled to.
import type { MemberClients } from '@flotilla/members';
import { PARTITIONS, type Ports } from '@flotilla/runtime';
import { openCaches } from './caches.ts';
import { cronFederatedHpasController } from './cron-federated-hpas/controller.ts';
import { federatedHpasController } from './federated-hpas/controller.ts';
import { memberAutoscalerControllers, type MemberAutoscalerSettings } from './member-autoscalers/index.ts';
import { autoscalerMetrics } from './metrics.ts';
import type { HpaSettings } from './settings.ts';

export { DEFAULT_MEMBER_AUTOSCALER_SETTINGS, type MemberAutoscalerSettings } from './member-autoscalers/index.ts';
export { DEFAULT_HPA_SETTINGS, type HpaSettings } from './settings.ts';

export async function startAutoscaler(
  ports: Ports<'cache' | 'controllers' | 'clock' | 'newUid' | 'log' | 'tasks' | 'metrics'>,
  members: MemberClients,
  settings: HpaSettings & MemberAutoscalerSettings,
): Promise<void> {
  // Replicas share namespaces, by name.
  const manager = await ports.controllers.start('autoscaler', { partitions: PARTITIONS });
  const [caches, metrics] = [openCaches(ports.cache), autoscalerMetrics(ports)];
  manager.add(federatedHpasController(ports, caches, { members, metrics }, settings));
  manager.add(cronFederatedHpasController(ports, caches, metrics));
  for (const controller of memberAutoscalerControllers(ports, caches, metrics, settings)) manager.add(controller);
}
