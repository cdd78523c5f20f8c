// What gets in the way of a FederatedHPA.
import type { CronFederatedHPA } from '@flotilla/kinds/cron-federated-hpa';
import type { FederatedHPA } from '@flotilla/kinds/federated-hpa';
import { retainsReplicas } from '@flotilla/kinds/template';
import type { KubeObject } from '@flotilla/kube';

/** The autoscalers that name one template. */
export interface Scalers {
  readonly federated: readonly FederatedHPA[];
  readonly crons: readonly CronFederatedHPA[];
  /** HorizontalPodAutoscalers, which act where a policy sends them. */
  readonly onMembers: readonly KubeObject[];
}

export interface Rival {
  readonly reason: 'CronSetsReplicas' | 'ReplicasRetained';
  readonly message: string;
}

/** What else sets the replicas of a template that has a FederatedHPA. The template need not exist yet. */
export function rivalOf(template: KubeObject | undefined, { federated, crons, onMembers }: Scalers): Rival | undefined {
  const [[autoscaler], [onMember]] = [federated, onMembers];
  if (!autoscaler) return undefined;
  const { kind, name } = autoscaler.spec.scaleTargetRef;
  const ours = `FederatedHPA ${autoscaler.metadata.name}`;
  if (onMember ?? (template && retainsReplicas(template))) {
    const cause = onMember ? `HorizontalPodAutoscaler ${onMember.metadata.name}` : 'its label retain-replicas';
    const message = `${ours} has no effect on the copies of ${kind} ${name}, since ${cause} leaves their replicas to the members`;
    return { reason: 'ReplicasRetained', message };
  }
  const cron = crons.find(({ spec }) => spec.rules.some(({ suspend }) => !suspend));
  return (
    cron && {
      reason: 'CronSetsReplicas',
      message: `${ours} will undo the replicas that CronFederatedHPA ${cron.metadata.name} gives ${kind} ${name}: have the cron target the FederatedHPA`,
    }
  );
}
