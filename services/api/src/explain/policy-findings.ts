// What the explanations of propagation policies and of override policies have in common.
import { STATES } from '@flotilla/assess';
import type { Binding } from '@flotilla/kinds/binding';
import { faultOfKind, type ResourceSelector } from '@flotilla/kinds/template';
import { keyOf, type ObjectReference } from '@flotilla/kube';
import type { QueryContext } from '../admin/context.ts';
import { firstBy } from '../admin/first-by.ts';
import type { Assessor } from './assessor.ts';
import type { PolicyExplanation } from './explanation.ts';
import { blocked, type Finding, notPropagated } from './findings.ts';
import { nameOf, withFullStop } from './text/phrases.ts';
import { summaryOf } from './text/reasons.ts';

export type TemplateVerdict = PolicyExplanation['templates'][number];
export type PolicyOverview = Omit<PolicyExplanation, 'state' | 'findings'>;

/** How many templates are shown, of those that a policy holds and of those that it selects in vain. */
export const MAX_HELD = 50;
export const MAX_LOST = 10;

type Ranked = Pick<TemplateVerdict, 'workload' | 'state'>;

const orderOf = ({ state = 'Healthy', workload }: Ranked) => `${STATES.indexOf(state)} ${keyOf(workload)}`;

export const mostSevere = <T extends Ranked>(count: number, all: readonly T[]): T[] => firstBy(orderOf, count, all);

/** The most severe of those that a policy holds, each with its state. */
export function heldVerdicts(
  held: readonly { workload: ObjectReference; binding: Binding | undefined }[],
  assessor: Assessor,
): TemplateVerdict[] {
  const ranked = held.map((one) => ({ ...one, state: assessor.stateOf(one.workload, one.binding) }));
  return mostSevere(MAX_HELD, ranked).map(({ workload, binding }) => ({
    workload,
    holds: true,
    ...summaryOf(assessor.assess(workload, binding), workload),
  }));
}

export const forInstance = (verdict: TemplateVerdict | undefined): string =>
  verdict ? ` For ${nameOf(verdict.workload)}, ${withFullStop(verdict.message)}` : '';

export const selectsNothing = (closest: TemplateVerdict | undefined): Finding =>
  notPropagated(
    closest?.reason ?? 'NothingSelected',
    `It selects nothing.${forInstance(closest)}`,
    'Correct its resourceSelectors, or create what they name.',
  );

/** The trouble of the template that is worst off, if any has some. */
export function worstOf(templates: readonly TemplateVerdict[]): Finding[] {
  const [worst] = mostSevere(1, templates);
  if (!worst?.state || worst.state === 'Healthy') return [];
  const message = `${nameOf(worst.workload)}: ${withFullStop(worst.message)}`;
  return [{ state: worst.state, reason: worst.reason, message, advice: 'Explain that workload for more.' }];
}

export function kindFindings(selectors: readonly ResourceSelector[], { allObjects }: QueryContext): Finding[] {
  const faults = [...new Set(selectors.flatMap((selector) => faultOfKind(selector, allObjects.catalog()) ?? []))];
  return faults.length > 0
    ? [blocked('KindNotServed', `${faults.join('; ')}.`, 'Correct the selector, or install the CRD.')]
    : [];
}
