import { hasCode } from '@flotilla/base';
import { Work } from '@flotilla/kinds/work';
import { isOwnedBy, isTerminating, type KubeEvent, type KubeObject, warningEvent } from '@flotilla/kube';
import { type Operation, put } from '@flotilla/store';
import { renderForNamespace, type WorkTarget } from '../render/render.ts';

/** An override that fails for one cluster does not keep the namespace from the others. */
export function planNamespace(namespace: KubeObject, targets: readonly WorkTarget[]) {
  const [writes, failures]: [Operation[], KubeEvent[]] = [[], []];
  for (const target of targets) {
    const { stored, cluster } = target;
    if (stored && (!isOwnedBy(stored, namespace) || isTerminating(stored))) continue;
    try {
      writes.push(put(Work, stored, renderForNamespace(namespace, target)));
    } catch (error) {
      if (!hasCode(error, 'Invalid')) throw error;
      failures.push(warningEvent(namespace, 'ApplyOverridePolicyFailed', `for ${cluster}: ${error.message}`));
    }
  }
  return { writes, failures };
}
