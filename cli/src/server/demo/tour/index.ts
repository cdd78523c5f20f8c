// The tour: three more simulated clusters, with applications that between them fill every page of the console.
import type { Runtime } from '@flotilla/runtime/process';
import type { SimulatedMember } from '@flotilla/simulated-member';
import type { Lifetime } from '../../../process/lifetime.ts';
import { type AgentSettings, runEdgeAgent } from './clusters.ts';
import { runTourScript } from './script.ts';

export { TOUR_MEMBERS } from './clusters.ts';

/** It goes on in the background. The rest of the demo works without it, so a failure is only logged. */
export function startTour(
  lifetime: Lifetime,
  runtime: Runtime,
  members: ReadonlyMap<string, SimulatedMember>,
  settings: AgentSettings,
): void {
  const report = (err: unknown) => {
    if (!lifetime.signal.aborted) runtime.log.warn({ err }, 'a part of the tour has stopped');
  };
  runEdgeAgent(lifetime, runtime, settings).catch(report);
  runTourScript(runtime, members).catch(report);
}
