export const SERVICES = ['api', 'detector', 'scheduler', 'binding', 'interpreter', 'executor'] as const;
export type Service = (typeof SERVICES)[number];
