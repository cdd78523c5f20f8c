// The scheduling algorithm alone, on one core.
import { decide, fleetStateOf } from '@flotilla/scheduler';
import { schedulingInputs } from './scheduling-inputs.ts';

const SECONDS = 3;
/** Fifty times Karmada's, by the size of the fleet. */
const REACH = { 100: 52_000, 1000: 5350 };

function rateOf(bindings, worldFor) {
  let [decided, milliseconds] = [0, 0];
  while (milliseconds < SECONDS * 1000) {
    const [world, start] = [worldFor(), performance.now()];
    for (const binding of bindings) decide(binding, world);
    milliseconds += performance.now() - start;
    decided += bindings.length;
  }
  return (decided * 1000) / milliseconds;
}

export function decisions({ progress, record }) {
  for (const [size, least] of Object.entries(REACH)) {
    progress(`${size} clusters`);
    const { clusters, bindings } = schedulingInputs(5, 500, Number(size));
    const atFirstSight = rateOf(bindings, () => fleetStateOf(clusters));
    const world = fleetStateOf(clusters);
    record(
      `Decisions, ${size} clusters`,
      rateOf(bindings, () => world),
      '/s',
      { least },
    );
    record(`Decisions, ${size} clusters, compiling each placement first`, atFirstSight, '/s');
  }
}
