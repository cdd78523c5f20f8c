import { digestOf } from '@flotilla/base';
import type { KubeObject } from '@flotilla/kube';
import { type Kind, typeOf } from '@flotilla/kube/kind';
import { list, mapOf, quantity, struct, text, withObjectHeader } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';

/** What is kept of one member's quotas. */
export const QUOTA_REPORT_LIMITS = { namespaces: 5000, bytesInNamespace: 8 << 10 } as const;

const scope = struct({ scopeName: text, operator: text }, { values: list(text) });

/** A member's ResourceQuota, with only the keys that pods count against. */
const memberQuota = struct(
  { name: text, hard: mapOf(quantity) },
  {
    /** A key that it lacks has no use. */
    used: mapOf(quantity),
    /** Its `scopes` and its `scopeSelector`, in the latter's form. */
    scopes: list(scope),
  },
);

export const reportedQuotasSchema = struct({ quotas: list(memberQuota) }, {});

export type MemberQuota = Static<typeof memberQuota>;
export type QuotaScope = Static<typeof scope>;

/**
 * The ResourceQuotas of one namespace on one member. It is in that namespace, which need not exist here, and has the
 * cluster's name. It is kept apart from the Cluster, which every team can see and every service follows.
 */
export type QuotaReport = KubeObject & { readonly spec: Static<typeof reportedQuotasSchema> };

export const QuotaReport: Kind<QuotaReport> = {
  apiVersion: 'flotilla.dev/v1alpha1',
  kind: 'QuotaReport',
  plural: 'quotareports',
  namespaced: true,
  schema: withObjectHeader(struct({ spec: reportedQuotasSchema }, {})),
  hasStatus: false,
  isInternal: true,
};

export const newQuotaReport = (cluster: string, namespace: string, quotas: readonly MemberQuota[]): QuotaReport => ({
  ...typeOf(QuotaReport),
  metadata: { namespace, name: cluster },
  spec: { quotas },
});

const digests = new WeakMap<readonly MemberQuota[], string>();

/** Remembered, since thousands are compared at each probe. */
export function quotasDigestOf(quotas: readonly MemberQuota[]): string {
  const digest = digests.get(quotas) ?? digestOf(quotas);
  digests.set(quotas, digest);
  return digest;
}

export const digestsByNamespace = (reports: readonly QuotaReport[]): Map<string, string> =>
  new Map(reports.map(({ metadata: { namespace = '' }, spec }) => [namespace, quotasDigestOf(spec.quotas)]));
