export const SERVICES = [
  'api',
  'detector',
  'scheduler',
  'binding',
  'interpreter',
  'executor',
  'gateway',
  'autoscaler',
] as const;
export type Service = (typeof SERVICES)[number];
