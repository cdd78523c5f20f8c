// Why a selector does not select a template that it may have been meant for.
import { own } from '@flotilla/base/json';
import { meetsRequirement, type Requirement } from '@flotilla/kube';
import type { Catalog } from '@flotilla/kube/built-in';
import { isTemplateKind } from '@flotilla/kube/kind';
import { distance } from 'fastest-levenshtein';
import type { ResourceSelector, Subject } from './selector.ts';

export interface Miss {
  readonly reason: 'WrongKind' | 'WrongApiVersion' | 'WrongNamespace' | 'WrongName' | 'WrongLabels';
  readonly message: string;
}

export interface NearMiss {
  /** Every way in which it misses. */
  readonly misses: readonly Miss[];
  /** Lower is more likely to be a slip. */
  readonly remoteness: number;
}

const FARTHEST = 3;

/** Whether one could be a slip of the hand for the other. */
export const isAlike = (a: string, b: string): boolean =>
  distance(a.toLowerCase(), b.toLowerCase()) <= Math.min(2, Math.floor(Math.max(a.length, b.length) / 3));

/** What was most likely meant. */
export const likeliest = (written: string, known: readonly string[]): string | undefined =>
  known.filter((one) => isAlike(one, written)).sort((a, b) => distance(a, written) - distance(b, written))[0];

const describeRequirement = ({ key, operator, values = [] }: Requirement) =>
  operator === 'In' && values.length === 1
    ? `${key}=${values.join()}`
    : `${key} ${operator}${values.length > 0 ? ` (${values.join(', ')})` : ''}`;

type Weighed = Miss & { readonly weight: number };

function* labelMisses({ labelSelector }: ResourceSelector, { template: { metadata } }: Subject): Iterable<Weighed> {
  const { matchLabels = {}, matchExpressions = [] } = labelSelector ?? {};
  const exact = Object.entries(matchLabels).map(([key, value]) => ({ key, operator: 'In', values: [value] }));
  for (const requirement of [...exact, ...matchExpressions]) {
    const value = own(metadata.labels, requirement.key);
    if (meetsRequirement(requirement, value)) continue;
    const has = value === undefined ? `no label ${requirement.key}` : `${requirement.key}=${value}`;
    const isSlip = value !== undefined && requirement.values?.some((one) => isAlike(one, value));
    const message = `it selects the label ${describeRequirement(requirement)}, and the object has ${has}`;
    yield { reason: 'WrongLabels', message, weight: isSlip ? 1 : 2 };
  }
}

function* missesOf(selector: ResourceSelector, subject: Subject): Iterable<Weighed> {
  const { template, apiVersions } = subject;
  const { name, namespace } = template.metadata;
  if (selector.kind !== template.kind) {
    const weight = isAlike(selector.kind, template.kind) ? 1 : selector.name === name ? 2 : Infinity;
    yield { reason: 'WrongKind', message: `it selects the kind ${selector.kind}, not ${template.kind}`, weight };
  } else if (!apiVersions.includes(selector.apiVersion)) {
    const message = `it selects apiVersion ${selector.apiVersion}, and the object is ${template.apiVersion}`;
    yield { reason: 'WrongApiVersion', message, weight: 1 };
  }
  if (selector.namespace && selector.namespace !== namespace) {
    const message = `it selects in namespace ${selector.namespace}, and the object is in ${namespace ?? 'none'}`;
    yield { reason: 'WrongNamespace', message, weight: (selector.name ?? selector.labelSelector) ? 2 : FARTHEST };
  }
  if (!selector.name) yield* labelMisses(selector, subject);
  else if (selector.name !== name) {
    const message = `it selects the name ${selector.name}, not ${name}`;
    yield { reason: 'WrongName', message, weight: isAlike(selector.name, name) ? 1 : Infinity };
  }
}

/** How the closest of the selectors misses, unless one selects the template or all are plainly about something else. */
export function nearMissOf(selectors: readonly ResourceSelector[], subject: Subject): NearMiss | undefined {
  const [closest] = selectors
    .map((selector) => [...missesOf(selector, subject)])
    .map((misses) => ({ misses, remoteness: misses.reduce((sum, { weight }) => sum + weight, 0) }))
    .sort((a, b) => a.remoteness - b.remoteness || 0);
  return closest && closest.remoteness > 0 && closest.remoteness <= FARTHEST ? closest : undefined;
}

/** Why a selector can select nothing whatever, if its kind is the cause. */
export function faultOfKind({ apiVersion, kind, namespace }: ResourceSelector, catalog: Catalog): string | undefined {
  const served = catalog.served.filter((one) => one.kind.toLowerCase() === kind.toLowerCase());
  const named = served.find((one) => one.apiVersion === apiVersion && one.kind === kind);
  if (!named) {
    const near = served.map((one) => `${one.apiVersion} ${one.kind}`).join(', ');
    return `${apiVersion} ${kind} is not served${near && `, but ${near} is`}`;
  }
  if (!isTemplateKind(named)) return `${kind} is never propagated`;
  return namespace && !named.namespaced ? `${kind} is not served in namespaces` : undefined;
}
