// Overrides, and the revisions that a rollout holds clusters on, can need more than the template says.
import { unlessEmpty } from '@flotilla/base/json';
import { type Binding, isComposite, isDivisible } from '@flotilla/kinds/binding';
import { chargeOfReplicas, chargeOfSize, formatFor, risesIn } from '@flotilla/kinds/quota';
import { clusterOf, manifestsOf, overridesAppliedTo, shareIn, type Work } from '@flotilla/kinds/work';
import { isTerminating, type KubeObject } from '@flotilla/kube';
import { type Amounts, sumAmounts } from '@flotilla/kube/resources';
import type { Interpreter } from '@flotilla/rules';
import { revisionIdOf } from '../rollouts/copies.ts';

export const mayDifferFromTemplate = (work: Work): boolean =>
  revisionIdOf(work) !== undefined || overridesAppliedTo(work).length > 0;

async function chargeOfManifest(interpreter: Interpreter, binding: Binding, manifest: KubeObject): Promise<Amounts> {
  if (isComposite(binding)) {
    const components = (await interpreter.InterpretComponent(manifest)) ?? [];
    return sumAmounts(components.map((one) => chargeOfReplicas(one.replicas ?? 0, one.replicaRequirements)));
  }
  const { replicas, requirements } = await interpreter.InterpretReplica(manifest);
  return chargeOfReplicas(replicas, requirements);
}

/** What the Works need beyond their shares. One that needs less gives nothing back, so that a share can always move. */
export async function extraChargeOf(interpreter: Interpreter, binding: Binding, works: readonly Work[]) {
  if (!isDivisible(binding) && !isComposite(binding)) return undefined;
  const isPlacedOn = (work: Work) => binding.spec.clusters?.some(({ name }) => name === clusterOf(work));
  const extras = works
    .filter((work) => !isTerminating(work) && isPlacedOn(work) && mayDifferFromTemplate(work))
    .map(async (work) => {
      const rendered = await Promise.all(manifestsOf(work).map((one) => chargeOfManifest(interpreter, binding, one)));
      return risesIn(chargeOfSize(binding, shareIn(work) ?? 0), sumAmounts(rendered));
    });
  const total = [...sumAmounts(await Promise.all(extras))];
  return unlessEmpty(Object.fromEntries(total.map(([resource, amount]) => [resource, formatFor(resource, amount)])));
}
