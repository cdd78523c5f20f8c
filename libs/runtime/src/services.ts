export const SERVICES = [
  'api',
  'detector',
  'scheduler',
  'binding',
  'interpreter',
  'executor',
  'gateway',
  'autoscaler',
  'network',
  'search',
] as const;
export type Service = (typeof SERVICES)[number];
