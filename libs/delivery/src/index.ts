// Makes one cluster match its Works, and reports back. It knows no store: see ports.ts for what it is given instead.
export type { StuckPod } from './cluster/capacity.ts';
export { type Examination, examineWith } from './cluster/examine.ts';
export type { MemberQuotas, QuotaUpdate } from './cluster/quotas.ts';
export { DEFAULT_PROBE_SETTINGS, type ProbeSettings, taintEvents, withProbe } from './cluster/readiness.ts';
export { withSurvey } from './cluster/status.ts';
export { type Probe, Surveyor } from './cluster/survey.ts';
export { deliveryController } from './controller.ts';
export { Member } from './member.ts';
export type { DeliveryContext, WorkSource } from './ports.ts';
export { ReportWindow } from './report-window.ts';
export { hasUnaccountedReplicas, reportedReplicas, unschedulableOf } from './work/accounts.ts';
export { EVENT_REASONS, subjectsOf } from './work/report.ts';
export { expiryOf, withdrawnWork } from './work/withdrawal.ts';
