import { hasCode } from '@flotilla/base';
import { digestOfTemplate, isRenderedFrom, withFingerprint, Work } from '@flotilla/kinds/work';
import {
  generationOf,
  isOwnedBy,
  isTerminating,
  type KubeEvent,
  type KubeObject,
  referenceTo,
  uidOf,
  warningEvent,
} from '@flotilla/kube';
import { type Operation, put } from '@flotilla/store';
import { OverrideFailed } from '../overrides/apply.ts';
import { prune } from '../render/prune.ts';
import { renderForNamespace, type WorkTarget } from '../render/render.ts';

/** An override that fails for one cluster does not keep the namespace from the others. */
export function planNamespace(namespace: KubeObject, targets: readonly WorkTarget[]) {
  const [writes, failures]: [Operation[], KubeEvent[]] = [[], []];
  const digest = digestOfTemplate({ ...prune(namespace), uid: uidOf(namespace), generation: generationOf(namespace) });
  for (const target of targets) {
    const { storedWork, cluster } = target;
    if (storedWork && (!isOwnedBy(storedWork, namespace) || isTerminating(storedWork))) continue;
    const inputs = [digest, target.overrideInputs];
    if (isRenderedFrom(inputs, storedWork)) continue;
    try {
      writes.push(put(Work, storedWork, withFingerprint(renderForNamespace(namespace, target), storedWork, inputs)));
    } catch (error) {
      if (!hasCode(error, 'Invalid')) throw error;
      const event = warningEvent(namespace, 'ApplyOverridePolicyFailed', `for ${cluster}: ${error.message}`);
      failures.push({ ...event, related: error instanceof OverrideFailed ? referenceTo(error.policy) : undefined });
    }
  }
  return { writes, failures };
}
