// What the explanations of propagation policies and of override policies have in common.
import { compareStates, type State, STATES } from '@flotilla/assess';
import { faultOfKind, type ResourceSelector } from '@flotilla/kinds/template';
import { keyOf } from '@flotilla/kube';
import type { QueryContext } from '../admin/context.ts';
import { firstBy } from '../admin/first-by.ts';
import type { PolicyExplanation } from './explanation.ts';
import { nameOf, withFullStop } from './text/phrases.ts';

export type PolicyFinding = PolicyExplanation['findings'][number];
export type TemplateVerdict = PolicyExplanation['templates'][number];
export type PolicyOverview = Omit<PolicyExplanation, 'state' | 'findings'>;

/** How many templates are shown, of those that a policy holds and of those that it selects in vain. */
export const MAX_HELD = 50;
export const MAX_LOST = 10;

const findingIn =
  (state: State) =>
  (reason: string, message: string, advice?: string): PolicyFinding => ({ reason, state, message, advice });

export const blocked = findingIn('Blocked');
export const notPropagated = findingIn('NotPropagated');
export const progressing = findingIn('Progressing');
export const healthy = findingIn('Healthy');

export function withFindings(overview: PolicyOverview, findings: readonly PolicyFinding[]): PolicyExplanation {
  const sorted = findings.toSorted((a, b) => compareStates(a.state, b.state));
  return { ...overview, state: sorted[0]?.state ?? 'Healthy', findings: sorted };
}

type Ranked = Pick<TemplateVerdict, 'workload' | 'state'>;

const orderOf = ({ state = 'Healthy', workload }: Ranked) => `${STATES.indexOf(state)} ${keyOf(workload)}`;

export const gravest = <T extends Ranked>(count: number, all: readonly T[]): T[] => firstBy(orderOf, count, all);

export const forInstance = (verdict: TemplateVerdict | undefined): string =>
  verdict ? ` For ${nameOf(verdict.workload)}, ${withFullStop(verdict.message)}` : '';

export const selectsNothing = (closest: TemplateVerdict | undefined): PolicyFinding =>
  notPropagated(
    closest?.reason ?? 'NothingSelected',
    `It selects nothing.${forInstance(closest)}`,
    'Correct its resourceSelectors, or create what they name.',
  );

/** The trouble of the template that is worst off, if any has some. */
export function worstOf(templates: readonly TemplateVerdict[]): PolicyFinding[] {
  const [worst] = gravest(1, templates);
  if (!worst?.state || worst.state === 'Healthy') return [];
  const message = `${nameOf(worst.workload)}: ${withFullStop(worst.message)}`;
  return [{ state: worst.state, reason: worst.reason, message, advice: 'Explain that workload for more.' }];
}

export function kindFindings(selectors: readonly ResourceSelector[], { allObjects }: QueryContext): PolicyFinding[] {
  const faults = [...new Set(selectors.flatMap((selector) => faultOfKind(selector, allObjects.catalog()) ?? []))];
  return faults.length > 0
    ? [blocked('KindNotServed', `${faults.join('; ')}.`, 'Correct the selector, or install the CRD.')]
    : [];
}
