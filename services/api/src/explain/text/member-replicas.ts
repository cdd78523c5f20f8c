// The words for a template whose replicas follow those of its copies.
import type { SyncObstacle } from '@flotilla/rules/status';
import { listed } from './phrases.ts';
import type { Wording } from './wording.ts';

function describeObstacle(obstacle: SyncObstacle): { cause: string; advice?: string } {
  switch (obstacle.cause) {
    case 'ServiceDown':
      return { cause: 'the autoscaler service is not running', advice: 'Start it with `flotilla serve autoscaler`.' };
    case 'FederatedHPA':
      return { cause: 'a FederatedHPA sets them' };
    case 'Applied':
      return { cause: 'its manifest sets them by server-side apply', advice: 'Take `replicas` out of the manifest.' };
    case 'LazyPolicy':
      return { cause: 'a change of them would apply its Lazy policy' };
    case 'Moving':
      return { cause: 'a copy is being moved' };
    case 'NotPlaced':
      return { cause: 'its present count has not been placed' };
    case 'ClusterNotReady':
      return { cause: `nothing is heard from ${listed(obstacle.clusters)}` };
    case 'NotReported':
      return { cause: `there is no current count from ${listed(obstacle.clusters)}` };
    case 'AboveMaximum':
      return { cause: `the count on ${listed(obstacle.clusters)} is above its autoscaler's maxReplicas` };
    case 'NoAutoscaler':
      return {
        cause: `no autoscaler has been delivered to ${listed(obstacle.clusters)}`,
        advice: 'Send the HorizontalPodAutoscaler to every cluster that the workload goes to.',
      };
  }
}

export const MEMBER_REPLICAS_WORDING = {
  ReplicasSynced({ copies }) {
    const counts = copies.map(({ cluster, replicas, share }) => `${cluster} has ${replicas} for a share of ${share}`);
    return {
      summary: "its replicas follow its copies'",
      message: `Its replicas follow what its copies are scaled to on the members: ${listed(counts)}.`,
    };
  },
  ReplicasNotSynced({ obstacle }) {
    const { cause, advice } = describeObstacle(obstacle);
    return {
      summary: "its replicas do not follow its copies'",
      message: `Its replicas do not follow what its copies are scaled to, because ${cause}.`,
      advice,
    };
  },
} satisfies Partial<Wording>;
