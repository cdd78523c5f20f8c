export const SERVICES = ['api', 'detector', 'scheduler', 'binding', 'interpreter', 'executor', 'gateway'] as const;
export type Service = (typeof SERVICES)[number];
