// The templates that a policy could bear on, and what carries them.
import { actionOn } from '@flotilla/auth';
import { faultOfKind, type NearMiss, nearMissOf, type ResourceSelector, type Subject } from '@flotilla/kinds/template';
import type { Work } from '@flotilla/kinds/work';
import { groupKindOf, identify, keyOf, type KubeObject, referenceTo } from '@flotilla/kube';
import { isTemplateKind, type Kind } from '@flotilla/kube/kind';
import type { Sources } from '../admin/sources.ts';
import { blocked, type Finding, type PolicyExplanation } from './explanation.ts';

const MOST_MISSED = 5;

export interface Candidate extends Subject {
  readonly kind: Kind;
}

export const isNamespace = (object: KubeObject): boolean => groupKindOf(object) === 'Namespace.';

/** With no namespace, all of them. */
export function candidatesIn(namespace: string | undefined, { inventory, objectsOf }: Sources): Candidate[] {
  const catalog = inventory.catalog();
  return catalog.stored.filter(isTemplateKind).flatMap((kind) => {
    const apiVersions = catalog.apiVersionsOf(kind);
    return objectsOf(kind)
      .filter(({ metadata }) => !namespace || metadata.namespace === namespace)
      .map((template) => ({ kind, template, apiVersions }));
  });
}

export function worksCarrying(template: KubeObject, sources: Sources): Work[] {
  const { worksByNamespace, bindingsByTemplate, worksByBinding } = sources;
  if (isNamespace(template)) return worksByNamespace.get(template.metadata.name);
  return bindingsByTemplate.get(identify(template)).flatMap(({ metadata }) => worksByBinding.get(keyOf(metadata)));
}

export const mayRead = ({ kind, template }: Candidate, { allows }: Sources): boolean =>
  allows(actionOn('get', kind, template.metadata));

export const missAsVerdict = ({ misses }: NearMiss) => ({
  holds: false,
  reason: misses[0]?.reason ?? '',
  message: misses.map(({ message }) => message).join('; and '),
});

/** The closest first. Selectors that select something show only what looks like a slip. */
export function nearlySelected(
  selectors: readonly ResourceSelector[],
  isIdle: boolean,
  sources: Sources,
): PolicyExplanation['templates'] {
  return candidatesIn(undefined, sources)
    .flatMap((candidate) => {
      const miss = nearMissOf(selectors, candidate);
      return miss && (isIdle || miss.remoteness === 1) && mayRead(candidate, sources) ? { candidate, miss } : [];
    })
    .sort((a, b) => a.miss.remoteness - b.miss.remoteness)
    .slice(0, MOST_MISSED)
    .map(({ candidate, miss }) => ({ workload: referenceTo(candidate.template), ...missAsVerdict(miss) }));
}

export function kindFindings(selectors: readonly ResourceSelector[], { inventory }: Sources): Finding[] {
  const faults = [...new Set(selectors.flatMap((selector) => faultOfKind(selector, inventory.catalog()) ?? []))];
  return faults.length > 0
    ? [blocked('KindNotServed', `${faults.join('; ')}.`, 'Correct the selector, or install the CRD.')]
    : [];
}
