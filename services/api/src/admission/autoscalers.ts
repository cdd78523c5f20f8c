// Tells whoever writes an autoscaler, or its target, that it will not work as it seems to.
import { rivalOf } from '@flotilla/assess';
import { SERVED_KINDS } from '@flotilla/kinds';
import { AUTOSCALER_KINDS, CronFederatedHPA } from '@flotilla/kinds/cron-federated-hpa';
import { FederatedHPA, targetIdentityOf } from '@flotilla/kinds/federated-hpa';
import { groupKindOf, identify, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import type { AcceptedWrite } from '@flotilla/kube-server';
import { DynamicView, indexScalersByTarget, type Ports, replicasOf } from '@flotilla/runtime';
import { SERVICE_DOWN } from '../explain/autoscalers.ts';

export function autoscalerWarnings({ cache, objects }: Ports<'cache' | 'objects'>) {
  const scalersOf = indexScalersByTarget(cache);
  const templates = new DynamicView(cache, SERVED_KINDS, ({ scale }) => scale !== undefined);

  /** The cache may not have the write yet, and never has a dry run. */
  function rivalAfter(autoscaler: KubeObject) {
    const including = <T extends KubeObject>(kind: Kind<T>, cached: readonly T[]) =>
      groupKindOf(kind) === groupKindOf(autoscaler)
        ? [autoscaler as T, ...cached.filter(({ metadata }) => metadata.name !== autoscaler.metadata.name)]
        : cached;
    const target = targetIdentityOf(autoscaler);
    const { federated, crons, onMembers } = scalersOf(target);
    return rivalOf(templates.find(target)?.object, {
      federated: including(FederatedHPA, federated),
      crons: including(CronFederatedHPA, crons),
      onMembers: including(builtIn.HorizontalPodAutoscaler, onMembers),
    });
  }

  return async ({ kind, object }: AcceptedWrite): Promise<string[]> => {
    const isFederated = AUTOSCALER_KINDS.includes(kind);
    const isAutoscaler = isFederated || kind === builtIn.HorizontalPodAutoscaler;
    const rival = isAutoscaler ? rivalAfter(object) : kind.scale && rivalOf(object, scalersOf(identify(object)));
    const isUnattended = isFederated && replicasOf('autoscaler', await objects.store.leases()).length === 0;
    return [
      ...(rival ? [rival.message] : []),
      ...(isUnattended ? [`${kind.kind} ${object.metadata.name}: ${SERVICE_DOWN}`] : []),
    ];
  };
}
