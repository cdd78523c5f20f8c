// The scheduling algorithm alone, on one core.
import { decide, fleetStateOf } from '@flotilla/scheduler';
import { schedulingInputs } from './scheduling-inputs.ts';

const DURATION_SECONDS = 3;
/** Fifty times Karmada's, by the size of the fleet. */
const TARGET_RATES = { 100: 52_000, 1000: 5350 };

function rateOf(bindings, stateFor) {
  let [decided, milliseconds] = [0, 0];
  while (milliseconds < DURATION_SECONDS * 1000) {
    const [state, start] = [stateFor(), performance.now()];
    for (const binding of bindings) decide(binding, state);
    milliseconds += performance.now() - start;
    decided += bindings.length;
  }
  return (decided * 1000) / milliseconds;
}

export function decisions({ progress, record }) {
  for (const [size, least] of Object.entries(TARGET_RATES)) {
    progress(`${size} clusters`);
    const { clusters, bindings } = schedulingInputs(5, 500, Number(size));
    const coldRate = rateOf(bindings, () => fleetStateOf(clusters));
    const state = fleetStateOf(clusters);
    record(
      `Decisions, ${size} clusters`,
      rateOf(bindings, () => state),
      '/s',
      { least },
    );
    record(`Decisions, ${size} clusters, compiling each placement first`, coldRate, '/s');
  }
}
