// A metric that is not of pods may be on only some clusters. So a gap in it is known only by remembering who had it.
import { unlessEmpty } from '@flotilla/base/json';
import { describeMetric, type ScalingHistory } from '@flotilla/kinds/federated-hpa';
import type { Observation, Unread } from './observation.ts';

/** `unread` gains the clusters that have stopped reporting a metric. An edit of the autoscaler forgets them. */
export function withReporters(
  history: ScalingHistory,
  generation: number,
  observation: Observation,
): { history: ScalingHistory; unread: Unread } {
  const earlier = history.reporters?.generation === generation ? history.reporters.clusters : [];
  const unread = new Map(observation.unread);
  const clusters = observation.readings.map(({ source, answers = new Map<string, boolean>() }, index) => {
    const known = earlier[index]?.filter((cluster) => answers.has(cluster) || observation.unread.has(cluster)) ?? [];
    for (const cluster of known.filter((one) => answers.get(one) === false)) {
      unread.set(
        cluster,
        `it has stopped reporting ${describeMetric(source)}; if that is for good, edit this autoscaler`,
      );
    }
    return [...new Set([...known, ...[...answers.keys()].filter((cluster) => answers.get(cluster))])].sort();
  });
  return { history: { ...history, reporters: unlessEmpty(clusters.flat()) && { generation, clusters } }, unread };
}
