export { measureOf } from './keys.ts';
export {
  digestsByNamespace,
  type MemberQuota,
  newQuotaReport,
  QUOTA_REPORT_LIMITS,
  QuotaReport,
  quotasDigestOf,
  type QuotaScope,
  reportedQuotasSchema,
} from './kind.ts';
