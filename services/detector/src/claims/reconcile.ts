import { hasCode } from '@flotilla/base';
import { unlessEmpty } from '@flotilla/base/json';
import { type Binding, originOf } from '@flotilla/kinds/binding';
import { settingOf } from '@flotilla/kinds/placement';
import { claimantKeyOf, claimantOf, type Policy, policyIdOf } from '@flotilla/kinds/propagation-policy';
import { rankOf } from '@flotilla/kinds/template';
import { groupKindOf, isTerminating, type KubeObject } from '@flotilla/kube';
import type { Interpreter } from '@flotilla/rules';
import type { ReconcileContext } from '@flotilla/runtime';
import { isOrphanedOrDeleted } from '../bindings.ts';
import type { Caches } from '../caches.ts';
import { claim, type Claim, refuse, release, releaseAndRemove } from './plan.ts';
import type { Needs } from './policy-spec.ts';
import { claimService } from './shared-service.ts';

async function needsOf(caches: Caches, interpreter: Interpreter, state: Claim): Promise<Needs> {
  const { template, policy, binding, quotas } = state;
  const priority = template.metadata.namespace ? caches.priorityOf(policy) : undefined;
  // Asked together, they share a call.
  const demand = interpreter.InterpretReplica(template);
  demand.catch(() => undefined);
  const components = unlessEmpty(await interpreter.InterpretComponent(template));
  if (components) return { priority, components, demand: { replicas: 0 } };
  const mayBeRefused = binding !== undefined && quotas.length > 0 && (await demand).replicas > 0;
  const ignoresShares = mayBeRefused && !(await interpreter.definedOperations(template)).includes('ReviseReplica');
  return { priority, demand: await demand, ignoresShares };
}

/** The policy whose marks the binding has, if it asks for the copies to go with it. */
function removerOf({ policies }: Caches, binding: Binding, template: KubeObject): Policy | undefined {
  const policy = originOf(binding) === 'policy' ? policies.get(claimantKeyOf(binding) ?? '') : undefined;
  const isHolder = policy && policyIdOf(policy) === claimantOf(binding);
  if (!isHolder || settingOf(policy, 'flotilla.dev/on-release') !== 'Delete') return undefined;
  // A version that is no longer served is not the policy's doing.
  const selectors = policy.spec.resourceSelectors.filter((one) => groupKindOf(one) === groupKindOf(template));
  const wouldSelect = rankOf(selectors, { template, apiVersions: selectors.map(({ apiVersion }) => apiVersion) }) > 0;
  return wouldSelect && !isTerminating(policy) ? undefined : policy;
}

export async function reconcileClaim(
  caches: Caches,
  interpreter: Interpreter,
  identity: string,
  { commit }: ReconcileContext,
): Promise<void> {
  const found = caches.templates.find(identity);
  const binding = caches.bindingFor(identity);
  if (binding && isOrphanedOrDeleted(binding, found?.object)) return;
  // An operator who narrows what is propagated has not asked for anything to be removed.
  if (!found || caches.whyLeftAlone(found.object)) return commit(release(found, binding));

  const { kind, object: template } = found;
  const mcs = caches.sharingOf(template);
  if (mcs) {
    const fleet = caches.clusters.keys();
    return commit(claimService({ kind, template, mcs, fleet, ...caches.bindingStateOf(template, binding) }));
  }
  const { winner: policy, holder } = caches.choosePolicyFor(template);
  if (!policy) {
    const remover = binding && removerOf(caches, binding, template);
    return commit(remover ? releaseAndRemove(found, binding, remover) : release(found, binding));
  }

  const quotas = caches.quotasIn(template.metadata.namespace);
  const state = { kind, template, policy, holder, quotas, ...caches.bindingStateOf(template, binding) };
  const obstacle = caches.whyNotReady(policy, template);
  if (obstacle) return commit(refuse(state, 'PolicyNotReady', obstacle));
  const needs = await needsOf(caches, interpreter, state).catch(async (error: unknown) => {
    if (hasCode(error, 'Invalid')) await commit(refuse(state, 'InterpreterFailed', error.message));
    throw error;
  });
  return commit(claim(state, needs));
}
