import { setFlagsFromString } from 'node:v8';

/** Suits V8 to a process whose heap is mostly a cache, and whose time is spread over thousands of functions. */
export function tuneV8(): void {
  // Inlining as deeply as it would costs V8 far more compiling, and makes this code no faster.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
  // On a machine with memory to spare, V8 would let the heap grow to four times what is in use before collecting it.
  setFlagsFromString('--heap-growing-percent=35');
  // It would also go through the whole heap, however large, for every 64 MB of dead network buffers. Node 20 has no way out.
  if (process.versions.node.startsWith('24.')) setFlagsFromString('--external-memory-accounted-in-global-limit');
}
