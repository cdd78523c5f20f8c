import {
  type Binding,
  BINDING_KINDS,
  claimantOf,
  CONTROL_PLANE_KINDS,
  groupKindOf,
  identify,
  identityOf,
  isTemplateKind,
  isTerminating,
  type KubeObject,
  originOf,
  POLICY_KINDS,
  SNAPSHOT_KINDS,
} from '@flotilla/model';
import { Inventory, type Runtime } from '@flotilla/runtime';
import { type Contest, contestFor, slotOf, slotsCovering } from './matching.ts';
import { isTemplate } from './templates.ts';

/** What the detector's controllers and its RPC look up in the cache. */
export function openRegistry({ cache }: Runtime) {
  const templates = new Inventory(cache, CONTROL_PLANE_KINDS, isTemplateKind);
  const policies = cache.view(...POLICY_KINDS);
  const bindings = cache.view(...BINDING_KINDS);
  const policiesBySlot = policies.index(({ spec }) => spec.resourceSelectors.map(slotOf));
  const bindingsByTemplate = bindings.index(({ spec }) => [identityOf(spec.resource)]);

  /** The binding that a policy made for this template, whether it still holds it or not. */
  const bindingFor = (identity: string): Binding | undefined =>
    bindingsByTemplate
      .get(identity)
      .find((one) => originOf(one) !== 'submitted' && one.metadata.namespace === one.spec.resource.namespace);

  return {
    templates,
    policies,
    bindings,
    snapshots: cache.view(...SNAPSHOT_KINDS),
    bindingsByTemplate,
    bindingFor,

    /** Why no policy may have this template, if that is so. */
    whyLeftAlone(template: KubeObject): string | undefined {
      if (!isTemplate(template)) return 'it is in a system namespace, or labelled as claimed by another controller';
      if (bindingFor(identify(template))) return undefined;
      if (bindingsByTemplate.has(identify(template))) return 'a submitted binding delivers it';
      return isTerminating(template) ? 'it is being deleted' : undefined;
    },

    contestOver(template: KubeObject): Contest {
      const served = templates
        .catalog()
        .served.filter((kind) => kind.kind === template.kind && groupKindOf(kind) === groupKindOf(template));
      const candidates = new Set(slotsCovering(template).flatMap((slot) => policiesBySlot.get(slot)));
      // The binding's marks come first, because `kubectl replace` wipes the template's.
      const holderId = claimantOf(bindingFor(identify(template)) ?? template);
      return contestFor(
        { template, apiVersions: served.map(({ apiVersion }) => apiVersion) },
        [...candidates],
        holderId,
      );
    },
  };
}

export type Registry = ReturnType<typeof openRegistry>;
