import { cronHpa, federatedHpa } from '../support/autoscalers.ts';
import { cart, scene, web } from './steps.ts';

export const AUTOSCALER_SCENES = [
  scene(
    'autoscalers',
    [web, cart],
    federatedHpa(web, { minReplicas: 3 }),
    cronHpa(cart, { schedule: '@yearly', targetReplicas: 1 }),
  ),
];
