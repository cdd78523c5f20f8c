import { setFlagsFromString } from 'node:v8';

/** An agent is mostly idle, and runs where memory is scarce. */
export function tuneV8ForAgent(): void {
  // The young generation would otherwise grow to 32 MB in the first burst, and stay so.
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=20');
  setFlagsFromString('--optimize-for-size');
  // The optimizing compilers take 10 MB, and save a seventh of the CPU of a burst.
  setFlagsFromString('--no-maglev');
  setFlagsFromString('--no-turbofan');
  // Optimizing the HTTP parser's WebAssembly takes more memory than all of its Works.
  setFlagsFromString('--liftoff-only');
}
