// Makes one cluster match its Works, and reports back. It knows no store: see ports.ts for what it is given instead.
export { nodeFacts, podFacts, type StuckPod, summarize } from './cluster/capacity.ts';
export { type Probe, type Survey, Surveyor } from './cluster/survey.ts';
export { deliveryController } from './controller.ts';
export { Member } from './member.ts';
export type { DeliveryContext, WorkSource } from './ports.ts';
export { ReportWindow } from './report-window.ts';
export { expiryOf, withdrawnWork } from './work/withdrawal.ts';
