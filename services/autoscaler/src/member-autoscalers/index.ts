// For HorizontalPodAutoscalers that run on the members. The marker labels the templates that they target, and the syncer
// sets a labelled, divided template's replicas to the sum of its copies'.
import type { Ports, StoreController } from '@flotilla/runtime';
import type { Caches } from '../caches.ts';
import type { AutoscalerMetrics } from '../metrics.ts';
import { markerController } from './marker/controller.ts';
import { syncerController } from './syncer/controller.ts';
import { openTemplates } from './templates.ts';

export interface MemberAutoscalerSettings {
  readonly hpaScaleTargetMarker: boolean;
  readonly replicasSyncer: boolean;
}

export const DEFAULT_MEMBER_AUTOSCALER_SETTINGS: MemberAutoscalerSettings = {
  hpaScaleTargetMarker: true,
  replicasSyncer: true,
};

export function memberAutoscalerControllers(
  ports: Ports<'cache' | 'clock'>,
  caches: Caches,
  metrics: AutoscalerMetrics,
  { hpaScaleTargetMarker, replicasSyncer }: MemberAutoscalerSettings,
): StoreController[] {
  const templates = openTemplates(ports.cache);
  return [
    markerController(ports.cache, caches, templates, { isEnabled: hpaScaleTargetMarker }),
    ...(replicasSyncer ? [syncerController(ports, caches, templates, metrics)] : []),
  ];
}
