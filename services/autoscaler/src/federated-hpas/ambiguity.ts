import { type FederatedHPA, targetIdentityOf } from '@flotilla/kinds/federated-hpa';
import type { ConditionUpdate } from '@flotilla/kube';
import { scalingActive } from './decision/conditions.ts';
import type { Observation, Pod } from './decision/observation.ts';

export interface Observed {
  readonly autoscaler: FederatedHPA;
  readonly observed: Observation | ConditionUpdate;
}

/** Stops the autoscalers that share a target or a pod with another. */
export function withoutAmbiguity(all: readonly Observed[]): Observed[] {
  const firstClaims = new Map<Pod | string, FederatedHPA>();
  const rivals = new Map<FederatedHPA, FederatedHPA>();
  for (const { autoscaler, observed } of all) {
    for (const claimed of [targetIdentityOf(autoscaler), ...('pods' in observed ? observed.pods : [])]) {
      const first = firstClaims.get(claimed);
      if (first) rivals.set(autoscaler, first).set(first, autoscaler);
      else firstClaims.set(claimed, autoscaler);
    }
  }
  return all.map((one) => {
    const rival = rivals.get(one.autoscaler)?.metadata.name;
    if (!rival) return one;
    return {
      ...one,
      observed: scalingActive(false, 'AmbiguousSelector', `FederatedHPA ${rival} scales some of the same pods`),
    };
  });
}
