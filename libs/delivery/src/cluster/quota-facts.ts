// What is kept of a member's ResourceQuota.
import { filterKeys, listAt, objectAt, unlessEmpty } from '@flotilla/base/json';
import { measureOf, type MemberQuota, type QuotaScope } from '@flotilla/kinds/quota-report';
import type { KubeObject } from '@flotilla/kube';
import { parseQuantity, type ResourceList } from '@flotilla/kube/resources';

export interface QuotaFacts {
  readonly namespace: string;
  readonly quota: MemberQuota;
  /** The keys whose use the member has worked out. A new quota has none. */
  readonly counted: readonly string[];
}

const keysForPodsAt = (quota: KubeObject, ...path: string[]): ResourceList =>
  filterKeys((objectAt(quota, ...path) ?? {}) as ResourceList, (key) => measureOf(key) !== undefined);

/** The member enforces `status.hard`, which follows `spec.hard` in a moment. Until they agree, the lower counts. */
function hardOf(quota: KubeObject): ResourceList {
  const both = ['spec', 'status'].flatMap((part) => Object.entries(keysForPodsAt(quota, part, 'hard')));
  return Object.fromEntries(both.sort(([, a], [, b]) => Number(parseQuantity(b) - parseQuantity(a))));
}

function scopesOf(quota: KubeObject): QuotaScope[] {
  const selected = listAt(quota, 'spec', 'scopeSelector', 'matchExpressions') as QuotaScope[];
  return [
    ...listAt(quota, 'spec', 'scopes').map((scope) => ({ scopeName: String(scope), operator: 'Exists' })),
    ...selected.map(({ scopeName, operator, values }) => ({ scopeName, operator, values: unlessEmpty(values) })),
  ];
}

export function quotaFacts(quota: KubeObject): QuotaFacts {
  const { namespace = '', name } = quota.metadata;
  const used = keysForPodsAt(quota, 'status', 'used');
  return {
    namespace,
    quota: {
      name,
      hard: hardOf(quota),
      used: unlessEmpty(filterKeys(used, (key) => parseQuantity(used[key] ?? 0) > 0n)),
      scopes: unlessEmpty(scopesOf(quota)),
    },
    counted: Object.keys(used),
  };
}
