// How policies of every kind pick templates.
import {
  checkLabelSelector,
  groupKindOf,
  type KubeObject,
  labelSelectorSchema,
  matchesLabels,
  type ObjectName,
  type ObjectReference,
  type StringMap,
} from '@flotilla/kube';
import { checkEach, described, type Faults, struct, text } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { isBundledDefinition } from '../bundled-definition/index.ts';

export const resourceSelectorSchema = struct(
  {
    apiVersion: described(
      'The group and version of the templates. Any version in which their kind is served will do.',
      text,
    ),
    kind: described('Their kind.', text),
  },
  {
    namespace: described('Their namespace. A policy that has a namespace can select only there.', text),
    name: described('Selects the one with this name. The labelSelector is then ignored.', text),
    labelSelector: described('Selects them by their labels.', labelSelectorSchema),
  },
);

export type ResourceSelector = Static<typeof resourceSelectorSchema>;

export interface Subject {
  readonly template: KubeObject;
  /** The apiVersions in which its kind is served. A selector may name any. */
  readonly apiVersions: readonly string[];
}

/** A selector's place in an index. An empty namespace or name stands for any. */
export const selectorKeyOf = (selector: Omit<ResourceSelector, 'labelSelector'>): string =>
  `${groupKindOf(selector)}/${selector.namespace ?? ''}/${selector.name ?? ''}`;

/** The keys of every selector that could select this object. */
export function selectorKeysFor(reference: ObjectReference): string[] {
  const [kind, { namespace, name }] = [groupKindOf(reference), reference];
  const inNamespace = (scope: string) =>
    name ? [`${kind}/${scope}/${name}`, `${kind}/${scope}/`] : [`${kind}/${scope}/`];
  return namespace ? inNamespace(namespace).concat(inNamespace('')) : inNamespace('');
}

/** Each label as `key=value`. */
export const labelPairsIn = (labels: StringMap = {}): string[] => Object.entries(labels).map((pair) => pair.join('='));

/** The labels that a template must have to be selected. */
export const labelsRequiredBy = ({ name, labelSelector }: ResourceSelector): string[] =>
  name ? [] : labelPairsIn(labelSelector?.matchLabels);

/** The key of a policy that may select any object in the namespace, or with none any object at all. */
export const everythingIn = (namespace = ''): string => `*/${namespace}`;

/** The keys of every selector that could select this object, and of the policies that need none to. */
export const allSelectorKeysFor = (object: ObjectReference): string[] => [
  ...selectorKeysFor(object),
  everythingIn(object.namespace),
  everythingIn(),
];

/**
 * A selector of all definitions passes over those that the control plane installed, since members may have their own of
 * the same name. It takes their name, or a label that they have been given.
 */
export const passesOver = ({ name, labelSelector }: ResourceSelector, template: KubeObject): boolean =>
  !name && isBundledDefinition(template) && (!labelSelector || matchesLabels(labelSelector, {}));

function rankOfOne(selector: ResourceSelector, { template, apiVersions }: Subject): number {
  const { kind, metadata } = template;
  if (selector.kind !== kind || !apiVersions.includes(selector.apiVersion)) return 0;
  if (selector.namespace && selector.namespace !== metadata.namespace) return 0;
  if (passesOver(selector, template)) return 0;
  if (selector.name) return selector.name === metadata.name ? 3 : 0;
  if (selector.labelSelector) return matchesLabels(selector.labelSelector, metadata.labels) ? 2 : 0;
  return 1;
}

/** How particular the best selector is about the template: 3 by name, 2 by labels, 1 by kind alone, 0 if all miss. */
export const rankOf = (selectors: readonly ResourceSelector[], subject: Subject): number =>
  selectors.reduce((best, selector) => Math.max(best, rankOfOne(selector, subject)), 0);

export const inNamespaceOf = ({ namespace }: ObjectName, selectors: readonly ResourceSelector[]): ResourceSelector[] =>
  selectors.map((selector) => (selector.namespace ? selector : { ...selector, namespace }));

export const checkSelectors = ({ namespace }: ObjectName, selectors: readonly ResourceSelector[] | undefined): Faults =>
  checkEach('spec.resourceSelectors', selectors, function* (at, selector) {
    for (const key of ['apiVersion', 'kind'] as const) {
      if (!selector[key]) yield { field: `${at}.${key}`, message: 'is required' };
    }
    if (namespace && selector.namespace !== namespace) {
      const message = 'namespace of resource selector must be the same as the namespace of the policy';
      yield { field: `${at}.namespace`, message };
    }
    yield* checkLabelSelector(`${at}.labelSelector`, selector.labelSelector);
  });
