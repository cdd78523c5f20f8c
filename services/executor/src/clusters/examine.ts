import { type Clock, pause, Scope } from '@flotilla/base';
import type { Probe, Survey, Surveyor } from '@flotilla/delivery';
import type { Cluster } from '@flotilla/kinds/cluster';

export interface Examination {
  readonly probe: Probe;
  readonly survey?: Survey;
}

/** Probes a member, and surveys it if it is healthy. Probes go on during a slow survey, since the member may have hung. */
export async function examineWith(
  surveyor: Surveyor,
  { spec }: Cluster,
  clock: Clock,
  probeIntervalMs: number,
): Promise<Examination> {
  const scope = new Scope();
  try {
    for (let surveying: Promise<Survey> | undefined; ;) {
      const probe = await surveyor.probe();
      if (probe.result !== 'healthy') return { probe };
      surveying ??= surveyor.survey(spec.resourceModels);
      const survey = await Promise.race([surveying, pause(clock, probeIntervalMs, scope.signal).then(() => undefined)]);
      if (survey) return { probe, survey };
    }
  } finally {
    scope.end();
  }
}
