// What a HorizontalPodAutoscaler scales. These fields are the same in each of its versions.
import { numberAt } from '@flotilla/base/json';
import { targetIdentityOf } from '@flotilla/kinds/federated-hpa';
import { manifestsOf, type Work } from '@flotilla/kinds/work';
import { groupKindOf, type ObjectType } from '@flotilla/kube';

export const isHpa = (type: ObjectType): boolean => groupKindOf(type) === 'HorizontalPodAutoscaler.autoscaling';

/** The identity of what a Work's autoscaler scales, if it carries one. */
export const hpaTargetsIn = (work: Work): string[] => manifestsOf(work).filter(isHpa).map(targetIdentityOf);

export const maxReplicasIn = (work: Work): number => numberAt(manifestsOf(work)[0], 'spec', 'maxReplicas') ?? 0;
