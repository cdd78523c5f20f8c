// A rollout is steered by annotations on its binding.
import { type Binding, ResourceBinding } from '@flotilla/kinds/binding';
import type { WorkloadRollout } from './find.ts';

/** For the binding service to act on one. */
export const STEERING_TIMEOUT_MS = 10_000;

export const annotate = (
  { api, binding }: WorkloadRollout,
  annotations: Record<string, string | null>,
): Promise<Binding> => api.patch(ResourceBinding, binding.metadata, { metadata: { annotations } });
