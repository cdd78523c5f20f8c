// Why a selector does not select a template that it may have been meant for.
import { own } from '@flotilla/base/json';
import { passesOver, type ResourceSelector, type Subject } from '@flotilla/kinds/template';
import { meetsRequirement, type Requirement } from '@flotilla/kube';
import { isAlike } from './spelling.ts';

/** What the selector asks for, and what the template has. */
export type Miss =
  | {
      readonly code: 'WrongKind' | 'WrongApiVersion' | 'WrongNamespace' | 'WrongName' | 'NotNamed';
      readonly wanted: string;
      readonly actual?: string;
    }
  | { readonly code: 'WrongLabels'; readonly wanted: Requirement; readonly actual?: string };

export interface NearMiss {
  /** Every way in which it misses. */
  readonly misses: readonly [Miss, ...Miss[]];
  /** 1 for what looks like a typo. Higher is less likely to have been meant. */
  readonly distance: number;
}

const MAX_DISTANCE = 3;

type WeightedMiss = readonly [miss: Miss, distance: number];

function* labelMisses({ labelSelector }: ResourceSelector, { template }: Subject): Iterable<WeightedMiss> {
  const { matchLabels = {}, matchExpressions = [] } = labelSelector ?? {};
  const exact = Object.entries(matchLabels).map(([key, value]) => ({ key, operator: 'In', values: [value] }));
  for (const wanted of [...exact, ...matchExpressions]) {
    const actual = own(template.metadata.labels, wanted.key);
    if (meetsRequirement(wanted, actual)) continue;
    const isTypo = actual !== undefined && wanted.values?.some((one) => isAlike(one, actual));
    yield [{ code: 'WrongLabels', wanted, actual }, isTypo ? 1 : 2];
  }
}

function* missesOf(selector: ResourceSelector, subject: Subject): Iterable<WeightedMiss> {
  const { apiVersion, kind, metadata } = subject.template;
  const { name, namespace } = metadata;
  if (selector.kind !== kind) {
    const distance = isAlike(selector.kind, kind) ? 1 : selector.name === name ? 2 : Infinity;
    yield [{ code: 'WrongKind', wanted: selector.kind, actual: kind }, distance];
  } else if (!subject.apiVersions.includes(selector.apiVersion)) {
    yield [{ code: 'WrongApiVersion', wanted: selector.apiVersion, actual: apiVersion }, 1];
  }
  if (selector.namespace && selector.namespace !== namespace) {
    const distance = (selector.name ?? selector.labelSelector) ? 2 : MAX_DISTANCE;
    yield [{ code: 'WrongNamespace', wanted: selector.namespace, actual: namespace }, distance];
  }
  if (passesOver(selector, subject.template)) yield [{ code: 'NotNamed', wanted: name }, MAX_DISTANCE];
  if (!selector.name) yield* labelMisses(selector, subject);
  else if (selector.name !== name) {
    yield [{ code: 'WrongName', wanted: selector.name, actual: name }, isAlike(selector.name, name) ? 1 : Infinity];
  }
}

/** How the closest of the selectors misses, unless one selects the template or all are plainly about something else. */
export function nearMissOf(selectors: readonly ResourceSelector[], subject: Subject): NearMiss | undefined {
  const [closest] = selectors
    .map((selector) => [...missesOf(selector, subject)])
    .map((weighted) => ({ weighted, distance: weighted.reduce((sum, [, distance]) => sum + distance, 0) }))
    .filter(({ distance }) => distance <= MAX_DISTANCE)
    .sort((a, b) => a.distance - b.distance);
  const [first, ...others] = closest?.weighted.map(([miss]) => miss) ?? [];
  return closest && first && { misses: [first, ...others], distance: closest.distance };
}
