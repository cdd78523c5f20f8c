const callbacksBySignal = new WeakMap<AbortSignal, Set<() => void>>();

function callbacksOf(signal: AbortSignal): Set<() => void> {
  const known = callbacksBySignal.get(signal);
  if (known) return known;
  const callbacks = new Set<() => void>();
  callbacksBySignal.set(signal, callbacks);
  signal.addEventListener('abort', () => {
    for (const callback of callbacks) callback();
    callbacks.clear();
  });
  return callbacks;
}

/**
 * Calls back when the signal aborts, unless the returned function is called first. Node walks all of a signal's listeners
 * to add or remove one, and a process's own signal has hundreds. This takes constant time.
 */
export function onAbort(signal: AbortSignal, callback: () => void): () => void {
  const callbacks = callbacksOf(signal).add(callback);
  return () => void callbacks.delete(callback);
}
