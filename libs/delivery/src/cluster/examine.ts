import { type Clock, pause, Scope } from '@flotilla/base';
import type { Cluster } from '@flotilla/kinds/cluster';
import type { Findings, Probe, Surveyor } from './survey.ts';

export interface Examination extends Partial<Findings> {
  readonly probe: Probe;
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
    for (let surveying: Promise<Findings> | undefined; ;) {
      const probe = await surveyor.probe();
      if (probe.result !== 'healthy') return { probe };
      surveying ??= surveyor.survey(spec.resourceModels);
      const findings = await Promise.race([
        surveying,
        pause(clock, probeIntervalMs, scope.signal).then(() => undefined),
      ]);
      if (findings) return { probe, ...findings };
    }
  } finally {
    scope.end();
  }
}
