// A plan reads no metrics. This says where an autoscaler would go on to change what it shows.
import { rivalOf } from '@flotilla/assess';
import { numberAt } from '@flotilla/base/json';
import { AUTOSCALER_KINDS, CronFederatedHPA } from '@flotilla/kinds/cron-federated-hpa';
import { boundsOf, FederatedHPA, targetIdentityOf, targetOf } from '@flotilla/kinds/federated-hpa';
import { groupKindOf, identify, identityOf, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import type { Sandbox } from '../../server/sandbox/index.ts';
import { withNamespace } from '../../terminal/output.ts';
import type { FleetState } from './fleet-state.ts';

function outlookOf(autoscaler: FederatedHPA, replicas: number | undefined): string {
  const [{ min, max }, name] = [boundsOf(autoscaler), `FederatedHPA ${autoscaler.metadata.name}`];
  if (replicas === 0 && min > 0) return `${name} leaves it at 0 replicas.`;
  const bounded = replicas === undefined ? undefined : Math.min(Math.max(replicas, min), max);
  const first = bounded === replicas ? '' : ` It would at once go from ${String(replicas)} to ${String(bounded)}.`;
  return `${name} sets its replicas, between ${min} and ${max}.${first}`;
}

/** For the templates that the files change, or give an autoscaler. */
export function notesOnAutoscalers(
  sandbox: Pick<Sandbox, 'list' | 'findTemplate'>,
  applied: readonly KubeObject[],
  fleet: FleetState,
): string[] {
  const isAutoscaler = (object: KubeObject) =>
    [...AUTOSCALER_KINDS, builtIn.HorizontalPodAutoscaler].some((kind) => groupKindOf(kind) === groupKindOf(object));
  const touched = new Set(
    applied.map((object) => (isAutoscaler(object) ? targetIdentityOf(object) : identify(object))),
  );
  const replicasByIdentity = new Map(
    [...fleet.values()].map(({ workload, binding }) => [identityOf(workload), binding?.spec.replicas]),
  );
  return sandbox.list(FederatedHPA).flatMap((autoscaler) => {
    const identity = targetIdentityOf(autoscaler);
    if (!touched.has(identity)) return [];
    const naming = <T extends KubeObject>(kind: Kind<T>) =>
      sandbox.list(kind).filter((one) => targetIdentityOf(one) === identity);
    const template = sandbox.findTemplate(identity);
    const rival = rivalOf(template, {
      federated: [autoscaler],
      crons: naming(CronFederatedHPA),
      onMembers: naming(builtIn.HorizontalPodAutoscaler),
    });
    const outlook = template
      ? outlookOf(autoscaler, numberAt(template, 'spec', 'replicas') ?? replicasByIdentity.get(identity))
      : `It does not exist, so FederatedHPA ${autoscaler.metadata.name} waits for it.`;
    return [`${withNamespace(targetOf(autoscaler))}: ${outlook}`, ...(rival ? [`${rival.message}.`] : [])];
  });
}
