/** Callers who come while the task is running get that run's result, and start no other. */
export function sharingRuns<T>(task: () => Promise<T>): () => Promise<T> {
  let running: Promise<T> | undefined;
  return () => (running ??= task().finally(() => (running = undefined)));
}
