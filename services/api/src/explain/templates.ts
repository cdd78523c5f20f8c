// The templates that a policy could bear on, and what carries them.
import { type NearMiss, nearMissOf } from '@flotilla/assess';
import { actionOn } from '@flotilla/auth';
import { isNamespace, type ResourceSelector, type Subject } from '@flotilla/kinds/template';
import type { Work } from '@flotilla/kinds/work';
import { identify, keyOf, type KubeObject, referenceTo } from '@flotilla/kube';
import { isTemplateKind, type Kind } from '@flotilla/kube/kind';
import type { QueryContext } from '../admin/context.ts';
import type { PolicyExplanation } from './explanation.ts';
import { describeNearMiss } from './text/near-miss.ts';

const MAX_MISSED = 5;

export interface Candidate extends Subject {
  readonly kind: Kind;
}

/** With no namespace, all of them. */
export function candidatesIn(
  namespace: string | undefined,
  { allObjects, objectsOf, objectsIn }: QueryContext,
): Candidate[] {
  const catalog = allObjects.catalog();
  return catalog.stored.filter(isTemplateKind).flatMap((kind) => {
    const apiVersions = catalog.apiVersionsOf(kind);
    const templates = namespace ? objectsIn(kind, namespace) : objectsOf(kind);
    return templates.map((template) => ({ kind, template, apiVersions }));
  });
}

export function worksCarrying(template: KubeObject, context: QueryContext): Work[] {
  const { worksByNamespace, bindingsByTemplate, worksByBinding } = context;
  if (isNamespace(template)) return worksByNamespace.get(template.metadata.name);
  return bindingsByTemplate.get(identify(template)).flatMap(({ metadata }) => worksByBinding.get(keyOf(metadata)));
}

export const mayRead = ({ kind, template }: Candidate, { allows }: QueryContext): boolean =>
  allows(actionOn('get', kind, template.metadata));

export const missAsVerdict = (miss: NearMiss) => ({
  holds: false,
  reason: miss.misses[0].code,
  message: describeNearMiss(miss),
});

/** The closest first. Selectors that select something show only what looks like a typo. */
export function nearlySelected(
  selectors: readonly ResourceSelector[],
  isIdle: boolean,
  context: QueryContext,
): PolicyExplanation['templates'] {
  if (selectors.length === 0) return [];
  // Another namespace is never a typo.
  const [namespace, ...others] = new Set(selectors.map((one) => one.namespace));
  return candidatesIn(isIdle || others.length > 0 ? undefined : namespace, context)
    .flatMap((candidate) => {
      const miss = nearMissOf(selectors, candidate);
      return miss && (isIdle || miss.distance === 1) && mayRead(candidate, context) ? { candidate, miss } : [];
    })
    .sort((a, b) => a.miss.distance - b.miss.distance)
    .slice(0, MAX_MISSED)
    .map(({ candidate, miss }) => ({ workload: referenceTo(candidate.template), ...missAsVerdict(miss) }));
}
